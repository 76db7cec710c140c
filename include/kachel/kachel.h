#pragma once

// Everything. Each of these also stands alone.
#include "kachel/asset/gltf.h"
#include "kachel/asset/shapes.h"
#include "kachel/base/file.h"
#include "kachel/gpu/readback.h"
#include "kachel/graph/compiled_graph.h"
#include "kachel/render/engine.h"
