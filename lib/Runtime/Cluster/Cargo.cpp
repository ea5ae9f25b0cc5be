//===- Cargo.cpp - Values on their way between hosts ----------------------===//

#include "Cargo.h"

using namespace dfops::runtime;

static void packHandle(const Host &sender, HostId receiver, bool isLent,
                       DfOpsObject *handle, Message &message) {
  Proxy *proxy = Proxy::from(handle);
  Proxy::Address address =
      proxy ? proxy->address
            : Proxy::Address{sender.id, Proxy::Address::kByHandle,
                             reinterpret_cast<intptr_t>(handle)};
  bool needsKeeper =
      proxy ? proxy->kept && !(isLent && receiver == address.home)
            : std::atomic_ref(handle->references)
                      .load(std::memory_order_relaxed) != kPermanent;
  message.add(address.home).add(address.number).add(address.indexOrHandle);
  message.add(sender.id).add(needsKeeper ? reinterpret_cast<intptr_t>(handle)
                                         : 0);
  if (!needsKeeper)
    return;
  message.loans.emplace_back().reset(handle);
  retain(handle);
}

static DfOpsObject *unpackHandle(Task &receiver, Message &message) {
  const Host &host = Host::of(receiver);
  Proxy::Address address{message.takeHost(), message.takeWord(),
                         message.takeWord()};
  HostId keeper = message.takeHost();
  int64_t kept = message.takeWord();
  Ref<Proxy> proxy;
  if (kept || address.home != host.id) {
    proxy.reset(new Proxy(host.cluster, address));
    proxy->keeper = keeper;
    proxy->kept = kept;
    if (kept && !message.loans.empty())
      std::ignore = message.loans[message.numLoansRead++].release();
  }
  if (address.home != host.id)
    return proxy.release();
  if (address.number == Proxy::Address::kByHandle) {
    auto *handle = reinterpret_cast<DfOpsObject *>(address.indexOrHandle);
    retain(handle);
    return handle;
  }
  void *entry = host.handles[address.number];
  if (!host.cluster.getModule().resources[address.number].indexed)
    return static_cast<DfOpsObject *>(entry);
  DfOpsObject *member =
      static_cast<Family *>(entry)->findPermanent(address.indexOrHandle);
  return member ? member
                : static_cast<Family *>(entry)
                      ->findOrCreate(address.indexOrHandle)
                      .release();
}

void Cargo::pack(const Host &sender, HostId receiver, bool isLent,
                 Message &message) const {
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == DFOPS_CARGO_NUMBER)
      message.add(values[i].bits);
    else if (kinds[i] == DFOPS_CARGO_TENSOR)
      message.add(retainTensor(values[i].tensor));
    else
      packHandle(sender, receiver, isLent,
                 static_cast<DfOpsObject *>(values[i].pointer), message);
  }
}

void Cargo::unpack(Task &receiver, Message &message) const {
  std::fill_n(values, kinds.size(), DfOpsValue{0});
  try {
    for (size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i] == DFOPS_CARGO_NUMBER)
        values[i].bits = message.takeWord();
      else if (kinds[i] == DFOPS_CARGO_TENSOR)
        values[i].tensor = message.takeTensor().release();
      else
        values[i].pointer = unpackHandle(receiver, message);
    }
  } catch (...) {
    release();
    throw;
  }
}

void Cargo::release() const {
  for (size_t i = 0; i < kinds.size(); ++i)
    if (kinds[i] != DFOPS_CARGO_NUMBER)
      runtime::release(static_cast<DfOpsObject *>(
          std::exchange(values[i].pointer, nullptr)));
}
