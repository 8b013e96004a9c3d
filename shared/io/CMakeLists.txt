phalanx_library(io PUBLIC absl::status absl::statusor absl::strings fmt::fmt)
