// A pipeline whose tasks carry their data: packets of 128 bytes are read, scrambled and tallied, each step by a thread.
// One packet in 64 is also searched by a whole warp.
//
//     swingle bench --plugin examples/packets.cu
#include <swingle/plugin.cuh>

SWG_WORKLOAD("packets", "a pipeline of thread tasks with large payloads", Read, Scramble, Tally, Search,
             unit = "packets");

constexpr uint32_t WORDS = 32;

struct alignas(16) Packet {
    uint32_t words[WORDS];

    __device__ Packet scrambled() const {
        Packet result{};
        uint32_t key = 1;
        for (uint32_t i = 0; i < WORDS; i++)
            key = result.words[i] = (words[i] ^ key >> 7) * 0x9e3779b1U;
        return result;
    }
    __device__ uint32_t checksum() const {
        uint32_t sum = 0;
        for (const uint32_t word : words)
            sum = 31 * sum + word;
        return sum;
    }
    __device__ bool is_suspect() const { return words[WORDS - 1] >> 26 == 0; }
};

struct Inputs {
    SWG_PARAM(uint32_t, count, 4Mi, "packets", cpu = 400, min = 1, max = 256Mi);
    SWG_BUFFER(Packet, packets, count);
    SWG_BUFFER(uint32_t, checksums, count);
};

struct Search : swg::Procedure {
    static constexpr uint32_t width = WORDS;
    using Payload = Packet;
    struct Totals {
        swg::Sum<uint64_t> odd_words;
    };

    static __device__ void run(swg::Task<Search> &task, const Packet &packet) {
        for (uint32_t i = 0; i < WORDS; i++) // constant indices keep the packet in registers
            task.totals.odd_words.add(i == task.rank ? packet.words[i] % 2 : 0);
    }
};

struct Numbered {
    Packet packet;
    uint32_t number;
};

struct Tally : swg::Procedure {
    using Args = Inputs;
    using Payload = Numbered;
    struct Totals {
        swg::Sum<uint64_t> suspects;
    };

    static __device__ void run(swg::Task<Tally> &task, const Numbered &item) {
        task.args.checksums[item.number] = item.packet.checksum();
        task.totals.suspects.add(item.packet.is_suspect() ? 1 : 0);
        if (item.packet.is_suspect())
            task.spawn<Search>(item.packet);
    }
};

struct Scramble : swg::Procedure {
    using Payload = Numbered;

    static __device__ void run(swg::Task<Scramble> &task, const Numbered &item) {
        task.spawn<Tally>({item.packet.scrambled(), item.number});
    }
};

struct Read : swg::Procedure {
    using Args = Inputs;
    struct Payload {
        uint32_t number;
    };

    static __device__ Payload at(const Payload & /*base*/, uint64_t index) { return {static_cast<uint32_t>(index)}; }

    static __device__ void run(swg::Task<Read> &task, const Payload &read) {
        task.spawn<Scramble>({task.args.packets[read.number], read.number});
    }
};

__device__ void prepare(swg::Prepare &prepare, const Inputs &in) {
    for (const uint64_t i : prepare.share(uint64_t{in.count} * WORDS))
        in.packets[i / WORDS].words[i % WORDS] = static_cast<uint32_t>(prepare.random(i));
}

__device__ void start(swg::Start &start, const Inputs &in) { start.push_range<Read>({}, in.count); }

__device__ void inspect(swg::Inspect &inspect, const Inputs &in) {
    for (const uint64_t i : inspect.share(in.count))
        inspect.require(in.checksums[i] == in.packets[i].scrambled().checksum(), "the checksum is wrong for packet", i);
}

__device__ void check(swg::Check &check, const Inputs &in) {
    check.expect("searches", check.tasks<Search>(), uint64_t{check.totals<Tally>().suspects});
    check.report("odd_words", check.totals<Search>().odd_words);
    check.work(in.count);
}
