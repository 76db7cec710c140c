#pragma once

#include "kachel/asset/image.h"

/// Comparisons of two pictures of one size, in levels of 255.
namespace kachel::test {

/// The largest difference in any channel, alpha included.
int max_difference(const Image& a, const Image& b);
/// Over all pixels and all four channels.
double mean_difference(const Image& a, const Image& b);
/// The share of pixels in which some channel differs by more than `levels`.
double share_differing(const Image& a, const Image& b, int levels);
/// Whether they are one picture, drawn at two places in a target. In one pixel of a thousand, rounding may then move
/// a colour by a level, or an edge across a sample.
bool differ_only_by_rounding(const Image& a, const Image& b);

}  // namespace kachel::test
