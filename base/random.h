#pragma once

#include <cstdint>
#include <numbers>
#include <opencv2/core.hpp>

namespace ostraca {

// Seeded random numbers. Unlike the standard distributions, they are the same on every platform.
// Draw in separate statements or within braces: the order of a call's arguments is unspecified.
class Random {
 public:
  // The multiplier spreads neighbouring seeds, whose first draws would otherwise be alike.
  explicit Random(std::uint64_t seed) : rng_((seed + 1) * 0x9E3779B97F4A7C15U) {}

  double Uniform(double low, double high) { return rng_.uniform(low, high); }
  double Normal(double sigma) { return rng_.gaussian(sigma); }
  double Angle() { return Uniform(0, 2 * std::numbers::pi); }
  bool Chance(double probability) { return Uniform(0, 1) < probability; }
  // Both ends are included.
  int Between(int low, int high) { return rng_.uniform(low, high + 1); }

  cv::Mat1f WhiteNoise(cv::Size size) {
    cv::Mat1f noise(size);
    rng_.fill(noise, cv::RNG::NORMAL, 0, 1);
    return noise;
  }

 private:
  cv::RNG rng_;
};

}  // namespace ostraca
