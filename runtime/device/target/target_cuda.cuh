// The GPU half of <swingle/target.cuh>. Atomics are PTX because the __nv_atomic built-ins take generic addresses,
// which turns an atomic on shared memory into a much slower instruction.
#pragma once

#define SWG_DEVICE __device__ __forceinline__
#define SWG_OUT_OF_LINE static __device__ __noinline__
#define SWG_UNROLL _Pragma("unroll")
#define SWG_NO_UNROLL _Pragma("unroll 1")
// `least_blocks` on a multiprocessor: 1 gives the assembler all the registers that it can use, and with 0 it weighs
// them against resident blocks.
#define SWG_KERNEL(threads, least_blocks) extern "C" __global__ __launch_bounds__(threads, least_blocks)
#define SWG_PARAMETER const __grid_constant__
#define SWG_EXPORT extern "C" __constant__

namespace swg {

constexpr bool EMULATED = false;

// ---- Where a lane is ----

SWG_DEVICE u32 thread_index() { return threadIdx.x; }
SWG_DEVICE u32 lane_index() { return threadIdx.x % WARP_LANES; }
SWG_DEVICE u32 block_index() { return blockIdx.x; }
SWG_DEVICE u32 block_count() { return gridDim.x; }

SWG_DEVICE u32 multiprocessor_index() {
    u32 index;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(index));
    return index;
}

SWG_DEVICE unsigned char *shared_memory() {
    extern __shared__ __align__(128) unsigned char swg_shared_memory[];
    return swg_shared_memory;
}

// ---- Collectives. Only the syncs order memory. ----

SWG_DEVICE void sync_warp(u32 mask = ALL_LANES) { __syncwarp(mask); }
SWG_DEVICE u32 ballot(bool predicate) { return __ballot_sync(ALL_LANES, predicate); }
SWG_DEVICE bool any(bool predicate) { return __any_sync(ALL_LANES, predicate); }
SWG_DEVICE u32 lanes_alike(u32 value) { return __match_any_sync(ALL_LANES, value); } // that have the same value
SWG_DEVICE u32 shuffle_word(u32 word, u32 source_lane, u32 mask) { return __shfl_sync(mask, word, source_lane); }

// sync_warp, after code that may loop in divergent lanes. The assembler does not trust a plain sync to undo that, and
// guards every later collective against divergence, which nearly doubles the kernel. An `aligned` instruction is a
// promise that the warp is whole; this one has no other effect.
SWG_DEVICE void reconverge() {
    __syncwarp();
    asm volatile("{ .reg .b32 unused; movmatrix.sync.aligned.m8n8.trans.b16 unused, %0; }" ::"r"(0));
}

// Not bar.sync, which promises that the whole block is at this very instruction. Only each warp must be.
template <u32 Id, u32 Threads>
SWG_DEVICE void sync_barrier() {
    asm volatile("barrier.sync %0, %1;" ::"n"(Id), "n"(Threads) : "memory");
    reconverge();
}

// The same for a size, or also an id, that is known only at run time. With the second, a block claims all 16 ids.
template <u32 Id>
SWG_DEVICE void sync_barrier(u32 threads) {
    asm volatile("barrier.sync %0, %1;" ::"n"(Id), "r"(threads) : "memory");
    reconverge();
}

SWG_DEVICE void sync_barrier(u32 id, u32 threads) {
    asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
    reconverge();
}

// ---- Bits ----

SWG_DEVICE u32 count_bits(u32 bits) { return __popc(bits); }
SWG_DEVICE u32 lowest_bit(u32 bits) { return __ffs(bits) - 1; }
SWG_DEVICE u32 highest_bit(u32 bits) { return 31 - __clz(bits); }
SWG_DEVICE u32 rotate_left(u32 bits, u32 by) { return __funnelshift_l(bits, bits, by); }

// ---- Atomics on global memory, across the device; relaxed unless the name says otherwise ----

SWG_DEVICE u32 load_relaxed(const u32 *address) {
    u32 value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

SWG_DEVICE u64 load_relaxed(const u64 *address) {
    u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}

SWG_DEVICE u32 load_from_host(const u32 *address) {
    u32 value;
    asm volatile("ld.relaxed.sys.global.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

SWG_DEVICE u64 load_from_host(const u64 *address) {
    u64 value;
    asm volatile("ld.relaxed.sys.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}

// Turns this lane's earlier loads from the host into acquires.
SWG_DEVICE void acquire_from_host() {
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.acquire.sys;" ::: "memory");
#else
    asm volatile("fence.acq_rel.sys;" ::: "memory");
#endif
}

// Turns this lane's latest relaxed read of `address` into an acquire. An acquire empties the SM's L1 cache, so poll
// relaxed and call this once. Nobody else may write the word in between.
SWG_DEVICE void acquire(const u32 *) {
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
}

SWG_DEVICE void acquire(const u64 *address) { acquire(reinterpret_cast<const u32 *>(address)); }

SWG_DEVICE void store_relaxed(u64 *address, u64 value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

SWG_DEVICE void store_relaxed(u32 *address, u32 value) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
}

SWG_DEVICE void store_to_host(u32 *address, u32 value) {
    asm volatile("st.relaxed.sys.global.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
}

SWG_DEVICE void store_to_host(u64 *address, u64 value) {
    asm volatile("st.relaxed.sys.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

SWG_DEVICE void store_release_to_host(u64 *address, u64 value) {
    asm volatile("st.release.sys.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

SWG_DEVICE void store_release(u32 *address, u32 value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
}

SWG_DEVICE void store_release(u64 *address, u64 value) {
    asm volatile("st.release.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

SWG_DEVICE u32 fetch_add(u32 *address, u32 value) { return atomicAdd(address, value); }
SWG_DEVICE u64 fetch_add(u64 *address, u64 value) { return atomicAdd(address, value); }
SWG_DEVICE u32 fetch_min(u32 *address, u32 value) { return atomicMin(address, value); }

SWG_DEVICE u32 fetch_add_release(u32 *address, u32 value) {
    u32 old;
    asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(value) : "memory");
    return old;
}

SWG_DEVICE u64 fetch_add_release(u64 *address, u64 value) {
    u64 old;
    asm volatile("atom.release.gpu.global.add.u64 %0, [%1], %2;" : "=l"(old) : "l"(address), "l"(value) : "memory");
    return old;
}

namespace detail {
// Unlike an atomic that returns its word, this leaves nothing that a later instruction could wait for.
SWG_DEVICE void add_release(u64 *address, u64 value) {
    asm volatile("red.release.gpu.global.add.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}
} // namespace detail

// Together these are fetch_add_release, but one fence serves several adds, if the lane writes nothing in between.
SWG_DEVICE void release_fence() {
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.release.gpu;" ::: "memory");
#else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
}

SWG_DEVICE u32 fetch_add_after_fence(u32 *address, u32 value) {
    u32 old;
    asm volatile("atom.relaxed.gpu.global.add.u32 %0, [%1], %2;" : "=r"(old) : "l"(address), "r"(value) : "memory");
    return old;
}

// Returns what the word held.
SWG_DEVICE u32 compare_exchange(u32 *address, u32 expected, u32 value) { return atomicCAS(address, expected, value); }
SWG_DEVICE u64 compare_exchange(u64 *address, u64 expected, u64 value) { return atomicCAS(address, expected, value); }

namespace detail {
SWG_DEVICE u32 exchange(u32 *address, u32 value) { return atomicExch(address, value); }
} // namespace detail

// ---- Atomics on shared memory, across the block ----

SWG_DEVICE u32 shared_address(const void *pointer) { return static_cast<u32>(__cvta_generic_to_shared(pointer)); }

SWG_DEVICE u32 shared_fetch_add(u32 *address, u32 value) { return atomicAdd_block(address, value); }
// shared_fetch_add of 1 for when few lanes call. Unlike an add, the assembler leaves it alone: gathering the lanes'
// adds into one pays for a full warp, but more than doubles the time of a single lane.
SWG_DEVICE u32 shared_increment(u32 *address) { return atomicInc_block(address, ~1U); }
SWG_DEVICE u32 shared_exchange(u32 *address, u32 value) { return atomicExch_block(address, value); }

namespace detail {
SWG_DEVICE u32 lanes_here() { return __activemask(); } // this one, and any that happen to execute it together
SWG_DEVICE void shared_keep_greatest(u32 *address, u32 value) { atomicMax_block(address, value); }
} // namespace detail

SWG_DEVICE u32 shared_load_relaxed(const u32 *address) {
    u32 value;
    asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(value) : "r"(shared_address(address)) : "memory");
    return value;
}

SWG_DEVICE u32 shared_load_acquire(const u32 *address) {
    u32 value;
    asm volatile("ld.acquire.cta.shared.u32 %0, [%1];" : "=r"(value) : "r"(shared_address(address)) : "memory");
    return value;
}

SWG_DEVICE u64 shared_load_acquire(const u64 *address) {
    u64 value;
    asm volatile("ld.acquire.cta.shared.u64 %0, [%1];" : "=l"(value) : "r"(shared_address(address)) : "memory");
    return value;
}

SWG_DEVICE void shared_store_release(u64 *address, u64 value) {
    asm volatile("st.release.cta.shared.u64 [%0], %1;" ::"r"(shared_address(address)), "l"(value) : "memory");
}

SWG_DEVICE void shared_store_release(u32 *address, u32 value) {
    asm volatile("st.release.cta.shared.u32 [%0], %1;" ::"r"(shared_address(address)), "r"(value) : "memory");
}

SWG_DEVICE u32 shared_fetch_and_acq_rel(u32 *address, u32 mask) {
    u32 old;
    asm volatile("atom.acq_rel.cta.shared.and.b32 %0, [%1], %2;"
                 : "=r"(old)
                 : "r"(shared_address(address)), "r"(mask)
                 : "memory");
    return old;
}

SWG_DEVICE void shared_fetch_or_release(u32 *address, u32 mask) {
    asm volatile("red.release.cta.shared.or.b32 [%0], %1;" ::"r"(shared_address(address)), "r"(mask) : "memory");
}

SWG_DEVICE u32 shared_compare_exchange_acquire(u32 *address, u32 expected, u32 value) {
    u32 old;
    asm volatile("atom.acquire.cta.shared.cas.b32 %0, [%1], %2, %3;"
                 : "=r"(old)
                 : "r"(shared_address(address)), "r"(expected), "r"(value)
                 : "memory");
    return old;
}

// ---- Time ----

// The SM's clock. It wraps within seconds, so compare differences.
SWG_DEVICE u32 cycles() {
    u32 now;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(now));
    return now;
}

SWG_DEVICE u64 wall_nanoseconds() {
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

SWG_DEVICE void nap(u32 nanoseconds) { __nanosleep(nanoseconds); }

// ---- Copies from global to shared memory that need no registers. A lane waits for its own. ----

SWG_DEVICE void copy_async(Quad *to_shared, const Quad *from_global) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to_shared)), "l"(from_global)
                 : "memory");
#else
    *to_shared = *from_global;
#endif
}

SWG_DEVICE void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

} // namespace swg
