#include "net/udp.h"

#include <gtest/gtest.h>

#include <vector>

namespace phalanx {
namespace {

TEST(Address, TextSurvivesResolving) {
  std::string error;
  for (const char* text : {"127.0.0.1:7777", "[::1]:0", "[2001:db8::abcd]:65535"}) {
    EXPECT_EQ(ResolveAddress(text, error).value().ToString(), text);
  }
  for (const char* text :
       {"7777", ":7777", "::1:7777", "127.0.0.1:", "127.0.0.1:65536", "[::1]:7x"}) {
    error.clear();
    EXPECT_FALSE(ResolveAddress(text, error)) << text;
    EXPECT_NE(error, "");
  }
}

class Udp : public testing::TestWithParam<Address::Family> {};

TEST_P(Udp, DatagramsArriveWithTheirSenderAndAPortOpensOnce) {
  UdpLoop loop;
  std::error_code error;
  std::vector<std::pair<Address, int>> arrived;
  const DatagramSink note = [&](const Address& from, auto bytes) {
    arrived.emplace_back(from, bytes[0]);
  };
  const auto a = UdpSocket::Open(loop, Address::Loopback(GetParam(), 0), note, error);
  if (!a && GetParam() == Address::Family::kV6) GTEST_SKIP() << "no IPv6: " << error.message();
  const auto b = UdpSocket::Open(loop, Address::Loopback(GetParam(), 0), note, error);
  ASSERT_TRUE(a && b) << error.message();

  for (uint8_t i = 0; i < 3; ++i) {
    loop.Poll(NetTime::zero());
    a->Send(b->local_address(), std::vector{i});
    for (int tries = 0; tries < 50 && arrived.size() == i; ++tries) {
      loop.Poll(std::chrono::milliseconds(100));
    }
    ASSERT_EQ(arrived.size(), i + 1);
    EXPECT_EQ(arrived.back(), std::pair(a->local_address(), int{i}));
  }
  EXPECT_FALSE(UdpSocket::Open(loop, a->local_address(), note, error));
  EXPECT_EQ(error.message(), std::make_error_code(std::errc::address_in_use).message());
}

TEST_P(Udp, ABurstArrivesAsItsDatagrams) {
  UdpLoop loop;
  std::error_code error;
  std::vector<std::vector<uint8_t>> arrived;
  const DatagramSink note = [&](const Address&, auto bytes) {
    arrived.emplace_back(bytes.begin(), bytes.end());
  };
  const auto socket = UdpSocket::Open(loop, Address::Loopback(GetParam(), 0), note, error);
  if (!socket && GetParam() == Address::Family::kV6) GTEST_SKIP() << error.message();
  socket->SendBurst(socket->local_address(), std::vector<uint8_t>{1, 2, 3, 4, 5, 6, 7}, 3);
  for (int tries = 0; tries < 50 && arrived.size() < 3; ++tries)
    loop.Poll(std::chrono::milliseconds(100));
  EXPECT_EQ(arrived, (std::vector<std::vector<uint8_t>>{{1, 2, 3}, {4, 5, 6}, {7}}));
}

INSTANTIATE_TEST_SUITE_P(BothFamilies, Udp,
                         testing::Values(Address::Family::kV4, Address::Family::kV6));

}  // namespace
}  // namespace phalanx
