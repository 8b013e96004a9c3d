#include "net/token.h"

#include <algorithm>
#include <cassert>

#include "net/wire.h"

namespace phalanx {
namespace {

// The standard writes IPv6 as eight little-endian groups, so each pair of bytes changes places.
size_t WireIndex(const Address& address, size_t i) {
  return address.family == Address::Family::kV6 ? i ^ 1 : i;
}

size_t IpBytes(const Address& address) { return address.family == Address::Family::kV6 ? 16 : 4; }

void WriteTerms(const SessionTerms& terms, WireWriter& out) {
  out.Put(static_cast<uint32_t>(terms.timeout_seconds));
  out.Put(static_cast<uint32_t>(terms.servers.size()));
  for (const Address& server : terms.servers) {
    out.Put(static_cast<uint8_t>(server.family));
    for (size_t i = 0; i < IpBytes(server); ++i) out.Put(server.ip[WireIndex(server, i)]);
    out.Put(server.port);
  }
  out.PutBytes(terms.client_to_server);
  out.PutBytes(terms.server_to_client);
}

bool ReadTerms(WireReader& in, SessionTerms& terms) {
  terms.timeout_seconds = static_cast<int32_t>(in.Get<uint32_t>());
  const auto count = in.Get<uint32_t>();
  if (count < 1 || count > kMaxServerAddresses) return false;
  terms.servers.resize(count);
  for (Address& server : terms.servers) {
    const auto family = in.Get<uint8_t>();
    if (family != 1 && family != 2) return false;
    server.family = static_cast<Address::Family>(family);
    for (size_t i = 0; i < IpBytes(server); ++i)
      server.ip[WireIndex(server, i)] = in.Get<uint8_t>();
    server.port = in.Get<uint16_t>();
  }
  in.GetBytes(terms.client_to_server);
  in.GetBytes(terms.server_to_client);
  return in.ok();
}

std::vector<uint8_t> AssociatedData(const SealedToken& sealed) {
  std::vector<uint8_t> bytes;
  WireWriter out(bytes);
  out.PutBytes(kNetcodeVersion);
  out.Put(sealed.protocol_id);
  out.Put(sealed.expires);
  return bytes;
}

}  // namespace

NetTime IssueTime(const TokenUserData& user_data) {
  return NetTime(static_cast<int64_t>(WireReader(user_data).Get<uint64_t>()));
}

ConnectToken IssueToken(const TokenOrder& order, const SecretKey& key, NetTime now) {
  assert(!order.servers.empty() && order.servers.size() <= kMaxServerAddresses);
  ConnectToken token;
  token.created = std::chrono::duration_cast<std::chrono::seconds>(now).count();
  token.terms = {order.timeout_seconds, order.servers, RandomKey(), RandomKey()};

  std::vector<uint8_t> plain;
  WireWriter out(plain);
  out.Put(order.client_id);
  WriteTerms(token.terms, out);
  out.Put(static_cast<uint64_t>(now.count()));
  out.PutBytes(std::span(order.user_data).subspan(sizeof(uint64_t)));

  SealedToken& sealed = token.sealed;
  sealed.protocol_id = order.protocol_id;
  sealed.expires = token.created + order.lifetime_seconds;
  FillSecureRandom(sealed.nonce);
  plain.resize(sealed.box.size());
  std::ranges::copy(plain, sealed.box.begin());
  SealBox(sealed.box, AssociatedData(sealed), sealed.nonce, key);
  return token;
}

std::optional<PrivateToken> OpenToken(SealedToken sealed, const SecretKey& key) {
  if (!OpenBox(sealed.box, AssociatedData(sealed), sealed.nonce, key)) return std::nullopt;
  WireReader in(sealed.box);
  PrivateToken token;
  token.client_id = in.Get<uint64_t>();
  if (!ReadTerms(in, token.terms)) return std::nullopt;
  in.GetBytes(token.user_data);
  return token;
}

std::vector<uint8_t> WriteConnectToken(const ConnectToken& token) {
  std::vector<uint8_t> bytes;
  WireWriter out(bytes);
  out.PutBytes(kNetcodeVersion);
  out.Put(token.sealed.protocol_id);
  out.Put(token.created);
  out.Put(token.sealed.expires);
  out.PutBytes(token.sealed.nonce);
  out.PutBytes(token.sealed.box);
  WriteTerms(token.terms, out);
  bytes.resize(kConnectTokenBytes);
  return bytes;
}

std::optional<ConnectToken> ReadConnectToken(std::span<const uint8_t> bytes) {
  if (bytes.size() != kConnectTokenBytes) return std::nullopt;
  WireReader in(bytes);
  if (!std::ranges::equal(in.Take(kNetcodeVersion.size()), kNetcodeVersion)) return std::nullopt;
  ConnectToken token;
  token.sealed.protocol_id = in.Get<uint64_t>();
  token.created = in.Get<uint64_t>();
  token.sealed.expires = in.Get<uint64_t>();
  in.GetBytes(token.sealed.nonce);
  in.GetBytes(token.sealed.box);
  if (!ReadTerms(in, token.terms) || token.created > token.sealed.expires) return std::nullopt;
  return token;
}

}  // namespace phalanx
