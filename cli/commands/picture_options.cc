#include "cli/commands/picture_options.h"

#include "base/files.h"
#include "cli/user_files.h"
#include "io/format.h"

namespace ostraca {

PictureOptions& PictureOptions::Declare(Command command, const std::string& out_help,
                                        const std::vector<std::string>& layouts) {
  auto& options = command.Make<PictureOptions>();
  FigureRequest& figure = options.figure_;
  command.Path("--out", "DIR", options.out_, out_help);
  command.Path("--figure", "FILE", options.path_,
               "Write a figure for print: a .pdf, .svg or .png file");
  if (!layouts.empty()) {
    command.Choice<FigureLayout>("--layout", figure.layout, "What the figure shows (default: hits)",
                                 layouts);
    const auto take = [&](const std::string& id) {
      figure = {FigureLayout::kPair, id, 1, figure.page};
    };
    command.OnValue("--hit", "ID", take, "Make it a figure of the pair with this hit")
        .Needs("--figure");
  }
  command.Number("--width", figure.page.width_mm, 60, 2000,
                 "The figure's width in mm (default: 180)");
  command.Number("--print-scale", figure.page.scale, 1e-4, 100,
                 "Its printed size over the true size (default: as fills the width)");
  command.Value("--dpi", figure.page.dpi, "The resolution of a PNG figure")
      .ShowDefault()
      .Range(50, 2400);
  return options;
}

std::optional<FigureRequest> PictureOptions::MakeRequest() const {
  if (!path_) {
    if (Json(figure_) == Json(FigureRequest())) return std::nullopt;
    Fail(ErrorKind::kUsage, "--layout, --width, --print-scale and --dpi go with --figure");
  }
  const std::string ending = FileEnding(path_->native());
  const std::optional<FigureFormat> format =
      FromName<FigureFormat>(ending.empty() ? "" : ending.substr(1));
  if (!format) Fail(ErrorKind::kUsage, "a figure's name must end in .pdf, .svg or .png");
  FigureRequest request = figure_;
  request.page.format = *format;
  return request;
}

void PictureOptions::Save(std::vector<NamedBytes>& pictures) const {
  if (!path_) return SavePictures(pictures, out_);
  if (pictures.empty()) Fail(ErrorKind::kNotFound, "nothing fits, so there is no figure to write");
  WriteFile(*path_, pictures.back().bytes);
  pictures.pop_back();
  SavePictures(pictures, out_);
  pictures.push_back({*path_});
}

}  // namespace ostraca
