// Collectives, sends and receives. A collective is a letter from each rank to each, so it finishes
// only when all have joined. Ranks that differ in its kind, size or root wait for ever.
#include <optional>

#include "elements.hpp"
#include "group.hpp"
#include "model/memory.hpp"
#include "model/pages.hpp"
#include "model/stream.hpp"

namespace simulator::nccl {
namespace {

// Larger buffers hold computed values, which mean nothing here, and would cost the host's memory.
constexpr std::size_t kMostBytesMoved = std::size_t{16} << 20U;

// Which ranks give or get a part, and whether their buffer has one for each rank.
struct Side {
  bool is_only_root;
  bool has_part_for_each;
};
constexpr Side kAll{false, false}, kAllInParts{false, true};
constexpr Side kRoot{true, false}, kRootInParts{true, true};

struct Collective {
  const char* name;
  Side givers;
  Side getters;
  const void* from;
  void* to;
  std::size_t count;  // in each part
  int type;
  int root = 0;
  std::optional<int> reduction = std::nullopt;
};

std::size_t moved_of(std::size_t bytes) {
  if (bytes <= kMostBytesMoved) return bytes;
  say_once("the simulated NCCL moves no data in an operation of over 16 MiB for each rank");
  return 0;
}

Operation operation_on(Handle handle, Handle stream, const char* name, int peer) {
  Operation operation{name, ready_communicator(handle), find_stream(stream), {}};
  if (const int size = operation.communicator->size; peer < 0 || peer >= size) {
    refuse(Status::invalid_value, "%s : invalid root %d (root should be in the 0..%d range)", name,
           peer, size);
  }
  if (operation.stream->context->device != operation.communicator->device) {
    refuse(Status::invalid_handle);
  }
  return operation;
}

void write_to(void* buffer, const std::string& text) {
  if (text.empty()) return;
  if (block_at(buffer)->is_host()) {
    text.copy(static_cast<char*>(buffer), text.size());
  } else {
    copy_to_pages(static_cast<char*>(buffer), text.data(), text.size());
  }
}

void store(const Collective& what, const std::vector<Correspondence::Incoming>& letters) {
  char* to = static_cast<char*>(what.to);
  if (what.reduction) {
    std::string total = letters.front().text;
    for (std::size_t at = 1; at < letters.size(); ++at) {
      const bool divides = what.reduction == ncclAvg && at + 1 == letters.size();
      fold(total, letters[at].text, what.type, *what.reduction,
           divides ? static_cast<int>(letters.size()) : 1);
    }
    write_to(to, total);
    return;
  }
  for (const auto& letter : letters) {
    write_to(to, letter.text);
    to += letter.text.size();
  }
}

int queue(Handle handle, Handle stream, const Collective& what) {
  return call([&] {
    auto operation = operation_on(handle, stream, what.name, what.root);
    auto& own = *operation.communicator;
    require(what.reduction.value_or(0) >= 0 && what.reduction.value_or(0) < ncclNumOps);
    const std::size_t bytes = bytes_of(what.count, what.type);
    if (bytes == 0) return;
    const auto is_on = [&](Side side, int rank) { return !side.is_only_root || rank == what.root; };
    for (const auto& [side, start] :
         {std::pair<Side, const void*>(what.givers, what.from), {what.getters, what.to}}) {
      const auto parts = static_cast<std::size_t>(side.has_part_for_each ? own.size : 1);
      if (is_on(side, own.rank)) operation.buffers.emplace_back(start, parts * bytes);
    }
    const auto subject = std::to_string(own.collectives++) + what.name + std::to_string(bytes) +
                         "at" + std::to_string(what.root);
    for (int peer = 0; peer < own.size; ++peer) {
      const bool gives = is_on(what.givers, own.rank) && is_on(what.getters, peer);
      const auto part = static_cast<std::size_t>(gives && what.givers.has_part_for_each ? peer : 0);
      operation.letters.outgoing.push_back({own.letter(subject, own.rank, peer),
                                            static_cast<const char*>(what.from) + part * bytes,
                                            gives ? moved_of(bytes) : 0});
      operation.letters.incoming.push_back({own.letter(subject, peer, own.rank)});
    }
    operation.letters.on_arrival = [what](const auto& letters) { store(what, letters); };
    add_to_group(std::move(operation));
  });
}

std::string message_subject(std::uint64_t& count, std::size_t bytes) {
  return std::to_string(count++) + "Message" + std::to_string(bytes);
}

}  // namespace

EXPORTED int ncclAllReduce(const void* from, void* to, std::size_t count, int type, int reduction,
                           Handle handle, Handle stream) {
  return queue(handle, stream, {"AllReduce", kAll, kAll, from, to, count, type, 0, reduction});
}

EXPORTED int ncclReduce(const void* from, void* to, std::size_t count, int type, int reduction,
                        int root, Handle handle, Handle stream) {
  return queue(handle, stream, {"Reduce", kAll, kRoot, from, to, count, type, root, reduction});
}

EXPORTED int ncclReduceScatter(const void* from, void* to, std::size_t count, int type,
                               int reduction, Handle handle, Handle stream) {
  return queue(handle, stream,
               {"ReduceScatter", kAllInParts, kAll, from, to, count, type, 0, reduction});
}

EXPORTED int ncclBroadcast(const void* from, void* to, std::size_t count, int type, int root,
                           Handle handle, Handle stream) {
  return queue(handle, stream, {"Broadcast", kRoot, kAll, from, to, count, type, root});
}

EXPORTED int ncclBcast(void* buffer, std::size_t count, int type, int root, Handle handle,
                       Handle stream) {
  return ncclBroadcast(buffer, buffer, count, type, root, handle, stream);
}

EXPORTED int ncclAllGather(const void* from, void* to, std::size_t count, int type, Handle handle,
                           Handle stream) {
  return queue(handle, stream, {"AllGather", kAll, kAllInParts, from, to, count, type});
}

EXPORTED int ncclAlltoAll(const void* from, void* to, std::size_t count, int type, Handle handle,
                          Handle stream) {
  return queue(handle, stream, {"AlltoAll", kAllInParts, kAllInParts, from, to, count, type});
}

EXPORTED int ncclGather(const void* from, void* to, std::size_t count, int type, int root,
                        Handle handle, Handle stream) {
  return queue(handle, stream, {"Gather", kAll, kRootInParts, from, to, count, type, root});
}

EXPORTED int ncclScatter(const void* from, void* to, std::size_t count, int type, int root,
                         Handle handle, Handle stream) {
  return queue(handle, stream, {"Scatter", kRootInParts, kAll, from, to, count, type, root});
}

EXPORTED int ncclSend(const void* from, std::size_t count, int type, int peer, Handle handle,
                      Handle stream) {
  return call([=] {
    auto operation = operation_on(handle, stream, "SendRecv", peer);
    auto& own = *operation.communicator;
    const std::size_t bytes = bytes_of(count, type);
    const auto name = own.letter(message_subject(own.sends[peer], bytes), own.rank, peer);
    operation.buffers = {{from, bytes}};
    operation.letters.outgoing = {{name, from, moved_of(bytes)}};
    operation.letters.waits_until_read = true;
    add_to_group(std::move(operation));
  });
}

EXPORTED int ncclRecv(void* to, std::size_t count, int type, int peer, Handle handle,
                      Handle stream) {
  return call([=] {
    auto operation = operation_on(handle, stream, "SendRecv", peer);
    auto& own = *operation.communicator;
    const std::size_t bytes = bytes_of(count, type);
    const auto name = own.letter(message_subject(own.receives[peer], bytes), peer, own.rank);
    operation.buffers = {{to, bytes}};
    operation.letters.incoming = {{name}};
    operation.letters.on_arrival = [to](const auto& letters) { write_to(to, letters[0].text); };
    add_to_group(std::move(operation));
  });
}

}  // namespace simulator::nccl
