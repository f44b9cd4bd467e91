#pragma once

#include "cli/commands/commands.h"
#include "service/figure_request.h"

namespace ostraca {

// `--out`, and `--figure` with the options that go with it.
class PictureOptions {
 public:
  // With no `layouts`, the command has only one.
  static PictureOptions& Declare(Command command, const std::string& out_help,
                                 const std::vector<std::string>& layouts = {});

  // Says in a request what is wanted.
  void Ask(auto& request) const {
    request.pictures = out_.has_value();
    request.figure = MakeRequest();
  }

  // Writes a result's pictures, as SavePictures does.
  void Save(std::vector<NamedBytes>& pictures) const;

 private:
  [[nodiscard]] std::optional<FigureRequest> MakeRequest() const;

  OptionalPath out_;
  OptionalPath path_;
  FigureRequest figure_;
};

}  // namespace ostraca
