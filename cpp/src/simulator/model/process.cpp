#include "process.hpp"

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace simulator {
namespace {

struct Process {
  std::mutex lock;
  std::condition_variable_any changes;
  pthread_key_t threads{};
  std::atomic<std::uint64_t> thread_count{0};
  bool forbids_forks = false;
  bool is_forked = false;

  Process() {
    // A thread_local would be destroyed before the exit handlers that still call us.
    pthread_key_create(&threads, [](void* thread) { delete static_cast<Thread*>(thread); });
    pthread_atfork([] { the<Process>().lock.lock(); }, [] { the<Process>().lock.unlock(); },
                   [] {
                     auto& child = the<Process>();
                     child.is_forked = child.forbids_forks;
                     child.lock.unlock();
                   });
  }
};

}  // namespace

Thread& this_thread() {
  auto& process = the<Process>();
  auto* thread = static_cast<Thread*>(pthread_getspecific(process.threads));
  if (thread == nullptr) {
    thread = new Thread;
    thread->id = ++process.thread_count;
    pthread_setspecific(process.threads, thread);
  }
  return *thread;
}

Outcome enter(const std::function<void()>& action) noexcept {
  try {
    const std::lock_guard held(the<Process>().lock);
    action();
    return {};
  } catch (Refusal& refusal) {
    return std::move(refusal.outcome);
  } catch (const std::exception&) {  // the host has no more memory, or no more threads
    return {Status::out_of_memory, {}};
  }
}

bool is_forked() { return the<Process>().is_forked; }
void forbid_use_after_fork() { the<Process>().forbids_forks = true; }

// NOLINTBEGIN(bugprone-spuriously-wake-up-functions): the callers loop
void wait_for_change() { the<Process>().changes.wait(the<Process>().lock); }

void wait_for_change(std::chrono::microseconds longest) {
  the<Process>().changes.wait_for(the<Process>().lock, longest);
}
// NOLINTEND(bugprone-spuriously-wake-up-functions)

void announce_change() { the<Process>().changes.notify_all(); }

void in_background(std::function<void()> action) {
  struct SignalsBlocked {
    sigset_t before{};
    SignalsBlocked() {
      sigset_t blocked;
      sigfillset(&blocked);
      for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, crash);
      pthread_sigmask(SIG_BLOCK, &blocked, &before);
    }
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
  } const inherited;
  std::thread(std::move(action)).detach();
}

}  // namespace simulator
