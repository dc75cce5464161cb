// How the runtime finds the policy that SWG_POLICY named last.
#pragma once

namespace swg {

struct Policy;

// Each SWG_POLICY declares one more overload of swg_named_policy, which is a closer match than those before it.
template <int N>
struct Lateness : Lateness<N - 1> {};
template <>
struct Lateness<0> {};
template <class P, int N>
struct NamedPolicy {
    using Type = P;
    static constexpr int next = N + 1;
};

} // namespace swg

swg::NamedPolicy<swg::Policy, 0> swg_named_policy(swg::Lateness<0>);
#define SWG_LAST_POLICY decltype(swg_named_policy(swg::Lateness<16>{}))
