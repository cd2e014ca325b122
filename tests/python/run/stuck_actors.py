"""A Ray job in which each kind of worker is stuck, but for one that is idle."""

import asyncio
import multiprocessing
import sys
import time
from pathlib import Path

import ray

FOLDER = Path.cwd()


def arrive(name):
    (FOLDER / f"at-{name}").touch()


@ray.remote(num_cpus=0)
class Plain:
    def ping(self):
        pass

    def load(self):
        multiprocessing.get_context("fork").Process(target=time.sleep, args=[600]).start()
        arrive("load")
        time.sleep(600)

    def relay(self, results):
        arrive("relay")
        ray.get(results)


@ray.remote(num_cpus=0, max_concurrency=2)
class Threaded:
    def decode(self):
        arrive("decode")
        time.sleep(600)


@ray.remote(num_cpus=0)
class Asynchronous:
    async def serve(self):
        arrive("serve")
        await asyncio.Event().wait()


@ray.remote
def tokenize():
    arrive("tokenize")
    time.sleep(600)


def drive():
    idle, loader, relay = (Plain.remote() for _ in range(3))
    threaded, asynchronous = Threaded.remote(), Asynchronous.remote()
    ray.get(idle.ping.remote())
    results = [loader.load.remote(), threaded.decode.remote(), asynchronous.serve.remote()]
    results += [tokenize.remote(), relay.relay.remote(results[:1])]
    while len(list(FOLDER.glob("at-*"))) < len(results):
        time.sleep(0.05)
    Path("ready").touch()
    ray.get(results)


ray.init(
    "local",
    num_cpus=1,
    include_dashboard=False,
    object_store_memory=80 << 20,
    _temp_dir=sys.argv[1],
)
drive()
