#include "cuda/memory.cuh"

namespace emst_cuda {

arena::~arena() {
    free_all();
}

void arena::disown() noexcept {
    block = nullptr;
    overflow.clear();
    capacity = top = overflow_bytes = 0;
}

void arena::free_all() noexcept {
    for (extra each : overflow)
        if (each.memory)
            runtime::release(each.memory, device);
    if (block)
        runtime::release(block, device);
    disown();
}

void arena::reserve(size_t bytes) {
    int wanted_device = runtime::current_device();
    if (overflow_bytes > 0)
        bytes = EMST_MAX(bytes, capacity + overflow_bytes);
    if (bytes > capacity || wanted_device != device) {
        free_all();
        device = wanted_device;
        block = static_cast<char *>(runtime::allocate(bytes));
        capacity = bytes;
    }
    top = peak = 0;
    runtime::mark_unusable(block, capacity);
}

void *arena::allocate(size_t bytes) {
    size_t padded = (bytes / ALIGNMENT + 1) * ALIGNMENT;
    void *memory = block + top;
    if (padded <= capacity - top) {
        top += padded;
        peak = EMST_MAX(peak, top);
    } else {
        overflow.emplace_back();
        memory = overflow.back().memory = runtime::allocate(padded);
        overflow_bytes += padded;
    }
    runtime::mark_usable(memory, bytes);
    return memory;
}

void arena::release(size_t mark) noexcept {
    runtime::mark_unusable(block + mark, top - mark);
    top = mark;
}

} // namespace emst_cuda
