#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

// A PNG file of 8-bit grey, 16-bit grey or 8-bit RGB pixels.
[[nodiscard]] Bytes EncodePng(const cv::Mat& pixels);
// Of 8-bit pixels, with their true size as its DPI. `texts` are UTF-8, by PNG's keywords.
[[nodiscard]] Bytes EncodeScaledPng(const cv::Mat& pixels, double mm_per_px,
                                    const std::map<std::string, std::string>& texts = {});

// A contact sheet of RGB files from EncodePng, in rows of `columns`, each in the top left corner of
// an equal white cell. Only one row of them is decoded at a time.
[[nodiscard]] Bytes TilePngs(const std::vector<Bytes>& files, int columns);

// Any PNG file as 8-bit grey, with black behind what is transparent. Throws kBadInput.
[[nodiscard]] cv::Mat1b DecodeGreyPng(ByteView file);

}  // namespace ostraca
