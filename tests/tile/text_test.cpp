#include "tile/text.h"

#include <gtest/gtest.h>

#include "tile/writers/phrases.h"

namespace kachel::test {
namespace {

using namespace tile;

TEST(Text, OnlyWellFormedCharactersStay) {
    EXPECT_EQ(valid_utf8("a\né€😀\xF4\x8F\xBF\xBF"), "a\né€😀\xF4\x8F\xBF\xBF");
    // A stray continuation, an overlong '/', a surrogate, one beyond Unicode, and one that is cut short.
    for (const std::string bad : {"\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
        std::string replacements;
        for (size_t byte = 0; byte < bad.size(); ++byte) replacements += "\xEF\xBF\xBD";
        EXPECT_EQ(valid_utf8(bad), replacements);
        EXPECT_EQ(valid_utf8(bad + "z"), replacements + "z");
    }
}

TEST(Text, ALongLabelKeepsBothEnds) {
    EXPECT_EQ(printable("éééé567", 7), "éééé567");
    EXPECT_EQ(printable("éééé5678", 7), "éééé…78");
}

TEST(Phrases, TheObjectIsNamedOnce) {
    EXPECT_EQ(describe_symptom({&kUnusedStore, "Texture 2 is stored.", "texture 2"}), "Texture 2 is stored.");
    EXPECT_EQ(describe_symptom({&kUnusedStore, "It is stored.", "texture 2"}), "texture 2: It is stored.");
}

TEST(Phrases, FiguresHaveThreeDigits) {
    EXPECT_EQ(amount(999), "999 B");
    EXPECT_EQ(amount(9996), "10.0 kB");
    EXPECT_EQ(amount(999'600), "1.00 MB");
    EXPECT_EQ(cost(33'177'600, 60), "33.2 MB a frame, 1,991 MB/s, about 199 mW");
    EXPECT_EQ(counted(1'002'003, "pass"), "1,002,003 passes");
}

}  // namespace
}  // namespace kachel::test
