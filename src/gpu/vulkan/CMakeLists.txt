target_sources(kachel_gpu PRIVATE unsupported.cpp)
