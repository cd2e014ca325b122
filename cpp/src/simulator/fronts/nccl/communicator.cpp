// Making communicators, asking about them, and ending them.
#include "communicator.hpp"

#include <unistd.h>

#include <cstring>
#include <set>

#include "group.hpp"
#include "model/settings.hpp"

namespace simulator::nccl {
namespace {

constexpr std::chrono::milliseconds kPause(1);

struct Introduction {
  int card;
  int color;
  int key;
};
using OnMeeting = std::function<void(const std::vector<Introduction>& by_rank)>;

CommunicatorRef find_communicator(Handle handle) {
  return from_handle<Communicator>(handle, Status::invalid_value);
}

std::string new_name() {
  static int count = 0;
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  return std::to_string(getpid()) + "." + std::to_string(now) + "." + std::to_string(++count);
}

bool blocks(const ncclConfig_t* config, bool otherwise) {
  if (const auto set = environment("NCCL_COMM_BLOCKING"); !set.empty()) return set != "0";
  return config == nullptr || config->blocking < 0 ? otherwise : config->blocking != 0;
}

// Each rank introduces itself to all.
void begin_meeting(Communicator& communicator, Introduction introduction, OnMeeting on_meeting) {
  const auto own = std::make_shared<Introduction>(introduction);
  const auto subject = "meeting" + std::to_string(communicator.collectives++);
  auto& meeting = *(communicator.meeting = std::make_shared<Correspondence>());
  for (int peer = 0; peer < communicator.size; ++peer) {
    meeting.outgoing.push_back(
        {communicator.letter(subject, communicator.rank, peer), own.get(), sizeof *own});
    meeting.incoming.push_back({communicator.letter(subject, peer, communicator.rank)});
  }
  meeting.on_arrival = [own, on_meeting = std::move(on_meeting)](const auto& letters) {
    std::vector<Introduction> all(letters.size());
    for (std::size_t at = 0; at < all.size(); ++at) {
      std::memcpy(&all[at], letters[at].text.data(), sizeof *own);
    }
    on_meeting(all);
  };
  meeting.advance();
}

int state_of(Communicator& communicator) {
  if (communicator.is_aborted) return ncclInternalError;
  if (communicator.meeting && !communicator.meeting->advance()) return ncclInProgress;
  communicator.meeting = nullptr;
  return communicator.error;
}

CommunicatorRef create(Handle* handle, const std::string& name, int size, int rank, Device& device,
                       bool is_blocking) {
  if (handle == nullptr || rank < 0 || rank >= size) {
    refuse(Status::invalid_value, "Invalid rank requested : %d/%d", rank, size);
  }
  auto made = std::make_shared<Communicator>();
  made->name = name;
  made->rank = rank;
  made->size = size;
  made->device = &device;
  made->is_blocking = is_blocking;
  begin_meeting(*made, {device.card, 0, 0}, [weak = std::weak_ptr(made)](const auto& all) {
    std::set<int> cards;
    for (const auto& each : all) cards.insert(each.card);
    if (cards.size() < all.size()) weak.lock()->error = ncclInvalidUsage;
  });
  *handle = add_handle(made);
  return made;
}

void take_part(Communicator& part, const std::vector<Introduction>& all, int parents_rank) {
  const auto own = all[static_cast<std::size_t>(parents_rank)];
  int rank = 0;
  for (const auto& each : all) {
    if (each.color == own.color) {
      ++part.size;
      part.rank += std::pair(each.key, rank) < std::pair(own.key, parents_rank) ? 1 : 0;
    }
    ++rank;
  }
}

bool is_quiet(const Communicator& communicator) {
  return communicator.is_aborted || !communicator.last || communicator.last->is_done;
}

}  // namespace

CommunicatorRef ready_communicator(Handle handle) {
  auto communicator = find_communicator(handle);
  if (state_of(*communicator) != ncclSuccess) {
    refuse(Status::invalid_value, "The communicator is not ready, or has failed");
  }
  return communicator;
}

void finish_meetings(const std::vector<CommunicatorRef>& communicators) {
  for (const auto& each : communicators) {
    if (!each->is_blocking) give(ncclInProgress);
    while (state_of(*each) == ncclInProgress) wait_for_change(kPause);
    if (each->is_aborted) give(ncclInternalError, "The communicator was aborted");
    if (each->error != ncclSuccess) give(each->error, "Duplicate GPU detected");
  }
}

EXPORTED int ncclGetUniqueId(ncclUniqueId* id) {
  return call([=] {
    require(id != nullptr);
    *id = {};
    store_text(id->internal, sizeof id->internal, new_name());
  });
}

EXPORTED int ncclCommInitRankScalable(Handle* handle, int size, int rank, int id_count,
                                      const ncclUniqueId* ids, const ncclConfig_t* config) {
  return call([=] {
    require(id_count > 0 && ids != nullptr);
    const std::string name(ids->internal, strnlen(ids->internal, sizeof ids->internal));
    if (name.empty() || name.find_first_not_of("0123456789.") != std::string::npos) {
      refuse(Status::invalid_value, "The id is not one that ncclGetUniqueId made");
    }
    add_to_group(create(handle, name, size, rank, *current_context().device, blocks(config, true)));
  });
}

EXPORTED int ncclCommInitRankConfig(Handle* handle, int size, ncclUniqueId id, int rank,
                                    const ncclConfig_t* config) {
  return ncclCommInitRankScalable(handle, size, rank, 1, &id, config);
}

EXPORTED int ncclCommInitRank(Handle* handle, int size, ncclUniqueId id, int rank) {
  return ncclCommInitRankScalable(handle, size, rank, 1, &id, nullptr);
}

EXPORTED int ncclCommInitAll(Handle* handles, int size, const int* indices) {
  return call([=] {
    require(handles != nullptr && size > 0);
    const std::string name = new_name();
    std::vector<CommunicatorRef> all;
    for (int rank = 0; rank < size; ++rank) {
      auto& device = device_at(indices != nullptr ? indices[rank] : rank);
      all.push_back(create(&handles[rank], name, size, rank, device, true));
    }
    finish_meetings(all);
  });
}

EXPORTED int ncclCommSplit(Handle handle, int color, int key, Handle* new_handle,
                           const ncclConfig_t* config) {
  return call([=] {
    require(new_handle != nullptr);
    const auto parent = ready_communicator(handle);
    const auto part = std::make_shared<Communicator>();
    part->name =
        parent->name + "." + std::to_string(parent->collectives) + "." + std::to_string(color);
    part->device = parent->device;
    part->is_blocking = blocks(config, parent->is_blocking);
    begin_meeting(*parent, {part->device->card, color, key},
                  [weak = std::weak_ptr(part), rank = parent->rank](const auto& all) {
                    if (const auto kept = weak.lock()) take_part(*kept, all, rank);
                  });
    part->meeting = parent->meeting;
    *new_handle = color == NCCL_SPLIT_NOCOLOR ? nullptr : add_handle(part);
    add_to_group(parent);
  });
}

EXPORTED int ncclCommGetAsyncError(Handle handle, int* state) {
  return call(storing(state, [=] { return state_of(*find_communicator(handle)); }));
}

EXPORTED int ncclCommCount(Handle handle, int* size) {
  return call(storing(size, [=] { return ready_communicator(handle)->size; }));
}

EXPORTED int ncclCommUserRank(Handle handle, int* rank) {
  return call(storing(rank, [=] { return ready_communicator(handle)->rank; }));
}

EXPORTED int ncclCommCuDevice(Handle handle, int* index) {
  return call(storing(index, [=] { return ready_communicator(handle)->device->index; }));
}

// Registering a buffer only makes NCCL faster.
EXPORTED int ncclCommRegister(Handle handle, void* /*start*/, std::size_t /*bytes*/,
                              Handle* registration) {
  return call(storing(registration, [=] {
    ready_communicator(handle);
    return new_handle();
  }));
}

EXPORTED int ncclCommDeregister(Handle handle, Handle /*registration*/) {
  return call([=] { find_communicator(handle); });
}

EXPORTED int ncclCommFinalize(Handle handle) {
  return call([=] {
    if (handle == nullptr) return;
    const auto communicator = find_communicator(handle);
    while (!is_quiet(*communicator)) wait_for_change(kPause);
  });
}

EXPORTED int ncclCommDestroy(Handle handle) {
  const int status = ncclCommFinalize(handle);
  return status != ncclSuccess ? status : call([=] { the<Handles<Communicator>>().erase(handle); });
}

EXPORTED int ncclCommAbort(Handle handle) {
  return call([=] {
    if (handle == nullptr) return;
    const auto communicator = find_communicator(handle);
    communicator->is_aborted = true;
    if (communicator->meeting) communicator->meeting->withdraw();
    remove_handle<Communicator>(handle);
  });
}

}  // namespace simulator::nccl
