"""A bad index in a kernel is an exception here. The top of gather.cu says how to build it."""

import gather

import enforce

table = gather.Table([10, 20, 30])
try:
    table.take([0, 7])
except enforce.CheckError as error:
    print(error)

print("The GPU is still usable:", table.take([2, 0]))
