phalanx_library(io PUBLIC absl::status absl::statusor fmt::fmt)
