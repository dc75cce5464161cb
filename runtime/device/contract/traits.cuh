// Questions about types that need no program.
#pragma once

#include <swingle/target.cuh>

namespace swg {

template <class A, class B>
constexpr bool same_type = false;
template <class A>
constexpr bool same_type<A, A> = true;

template <class T>
constexpr u32 bytes_of = __is_empty(T) ? 0 : sizeof(T);

template <class P, class = void>
constexpr bool takes_ranges = false;
template <class P>
constexpr bool takes_ranges<P, decltype(static_cast<void>(&P::at))> = true;

template <class P, class = void>
constexpr bool has_priority = false;
template <class P>
constexpr bool has_priority<P, decltype(static_cast<void>(&P::priority))> = true;

} // namespace swg
