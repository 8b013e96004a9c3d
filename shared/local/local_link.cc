#include "local/local_link.h"

namespace phalanx {

absl::StatusOr<JoinGrant> LocalLink::TakeRole(JoinRequest request) {
  const std::scoped_lock lock(exchange_->mutex);
  if (exchange_->allocator == nullptr) return IoFailure("the host is gone");
  request.privileged = true;
  PHALANX_ASSIGN_OR_RETURN(JoinGrant grant, exchange_->allocator->Join(request, now()));
  rejoin_ = std::move(request);
  rejoin_.rejoin = grant.rejoin;
  return grant;
}

absl::StatusOr<std::vector<uint8_t>> LocalLink::NextToken() {
  PHALANX_ASSIGN_OR_RETURN(JoinGrant grant, TakeRole(rejoin_));
  return std::move(grant.token);
}

bool LocalLink::host_is_gone() const {
  const std::scoped_lock lock(exchange_->mutex);
  return exchange_->allocator == nullptr;
}

}  // namespace phalanx
