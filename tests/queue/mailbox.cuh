// The first warp of each block owns a mailbox, for which the block's other warps compete.
#pragma once

#include "queue/mailbox.cuh"
#include "tests/queue/rig.cuh"

namespace swg::queue_tests {

static_assert(Mailboxes::BYTES_PER_WORKER <= RIG_MAILBOX_BYTES);

constexpr u32 SENDERS = RIG_WARPS - 1;

// In each round, the odd items of a batch go by mail, under the sender's warp as their queue. The even ones stay.
SWG_DEVICE void send_mail(const Rig &rig, const Mailboxes &boxes) {
    const u32 sender = rig.block * SENDERS + rig.warp - 1;
    for (u32 round = 0; round < RIG_ROUNDS && !rig.deadline.expired();) {
        if (once_per_warp([&] { return boxes.looks_open(rig.block) && boxes.claim(rig.block) ? 1U : 0U; }) == 0)
            continue;
        rig.fill_deque((sender * RIG_ROUNDS + round++) * 2 * RIG_BATCH, 2 * RIG_BATCH);
        boxes.fill(rig.block, rig.deque, 1, 2, 2 * RIG_BATCH);
        sync_warp();
        if (lane_index() == 0)
            boxes.send(rig.block, {rig.warp, RIG_BATCH});
        rig.deque.keep(0, RIG_BATCH, [](u32 i) { return 2 * i; });
        rig.empty_deque();
    }
}

// Every second time the owner closes at once, in a race with the senders. Otherwise it waits for a delivery.
SWG_DEVICE void receive_mail(const Rig &rig, const Mailboxes &boxes) {
    u32 received = 0;
    for (bool waits = false; received < SENDERS * RIG_ROUNDS && !rig.deadline.expired(); waits = !waits) {
        EXPECT(!boxes.looks_open(rig.block) && !boxes.claim(rig.block));
        sync_warp();
        boxes.open(rig.block);
        Delivery delivery{};
        while (waits && delivery.count == 0 && !rig.deadline.expired())
            delivery = boxes.peek(rig.block);
        if (delivery.count == 0)
            delivery = boxes.close(rig.block);
        sync_warp();
        if (delivery.count == 0)
            continue;

        received++;
        EXPECT(delivery.count == RIG_BATCH);
        boxes.collect(rig.block, rig.deque, RIG_BATCH);
        const u32 first = read_item(rig.deque.slot(0));
        EXPECT(delivery.queue == first / (RIG_ROUNDS * 2 * RIG_BATCH) % SENDERS + 1);
        EXPECT(rig.deque_holds(RIG_BATCH, [&](u32 i) { return first + 2 * i; }));
        rig.empty_deque();
    }
}

SWG_DEVICE void exchange_mail(const Rig &rig) {
    const Mailboxes boxes{rig.args.memory, rig.args.blocks};
    if (rig.warp == 0)
        receive_mail(rig, boxes);
    else
        send_mail(rig, boxes);
}

} // namespace swg::queue_tests
