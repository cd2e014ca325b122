"""Statuses of the CUDA runtime."""

from enforce._base.taxonomy import Recovery as _Recovery
from enforce._catalog import kinds as _kinds
from enforce._catalog.libraries import CudaError


class InvalidValueError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidValue", code=1
):
    """An argument is outside what this call accepts."""

    hint = (
        "Check the sizes, pointers and flags. After a launch, also check the shared memory that "
        "it asked for."
    )


class MemoryAllocationError(
    CudaError, _kinds.OutOfMemoryError, status_name="cudaErrorMemoryAllocation", code=2
):
    """CUDA out of memory."""

    hint = "Another process may hold the card: look at nvidia-smi."


class InitializationError(
    CudaError, _kinds.NotInitializedError, status_name="cudaErrorInitializationError", code=3
):
    """The driver and runtime could not start in this process."""

    recovery = _Recovery.fix_setup
    hint = (
        "This usually means that the parent used the GPU before a fork. Start workers with the "
        "spawn method."
    )


class CudartUnloadingError(
    CudaError, _kinds.NotInitializedError, status_name="cudaErrorCudartUnloading", code=4
):
    """The process is exiting and the driver has already been unloaded."""

    hint = "Release GPU objects before main returns, not in the destructors of globals."


class ProfilerDisabledError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorProfilerDisabled", code=5
):
    """This run has no profiler to control."""

    recovery = _Recovery.fix_setup
    hint = "An external profiling tool may have taken it over."


class ProfilerNotInitializedError(
    CudaError, _kinds.NotInitializedError, status_name="cudaErrorProfilerNotInitialized", code=6
):
    """Profiling was switched before it was set up, which only old releases refuse."""


class ProfilerAlreadyStartedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorProfilerAlreadyStarted", code=7
):
    """Profiling was on already, which only old releases refuse."""


class ProfilerAlreadyStoppedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorProfilerAlreadyStopped", code=8
):
    """Profiling was off already, which only old releases refuse."""


class InvalidConfigurationError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidConfiguration", code=9
):
    """No launch of this shape can run on this device."""

    hint = (
        "Look for a grid or block dimension of zero, as an empty input gives, or for over 1024 "
        "threads in a block."
    )


class VersionTranslationError(
    CudaError, _kinds.DriverError, status_name="cudaErrorVersionTranslation", code=10
):
    """The driver described a graph node in a form that this older runtime cannot read."""

    hint = "Build against a toolkit as new as the driver."


class InvalidPitchValueError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidPitchValue", code=12
):
    """A row pitch is outside the range that the call allows."""


class InvalidSymbolError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidSymbol", code=13
):
    """The name or address given is not a device variable."""

    hint = "Pass the variable itself, not its name in a string."


class InvalidHostPointerError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidHostPointer", code=16
):
    """A pointer that should be host memory is not."""


class InvalidDevicePointerError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidDevicePointer", code=17
):
    """A pointer that should be device memory is not."""

    hint = "Look for a host pointer, a double free, or an address inside an allocation."


class InvalidTextureError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidTexture", code=18
):
    """The call was given something that is not a usable texture."""


class InvalidTextureBindingError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidTextureBinding", code=19
):
    """The texture is not bound to any memory."""


class InvalidChannelDescriptorError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidChannelDescriptor", code=20
):
    """The channel format, or the width of one of its components, is not allowed."""


class InvalidMemcpyDirectionError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidMemcpyDirection", code=21
):
    """The copy's kind is none of the defined directions."""


class AddressOfConstantError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorAddressOfConstant", code=22
):
    """The program took a constant's address, which releases before 3.1 forbade."""


class TextureFetchFailedError(
    CudaError, _kinds.InternalError, status_name="cudaErrorTextureFetchFailed", code=23
):
    """The former device emulator could not read from a texture."""


class TextureNotBoundError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorTextureNotBound", code=24
):
    """The former device emulator met a texture with no memory behind it."""


class SynchronizationError(
    CudaError, _kinds.InternalError, status_name="cudaErrorSynchronizationError", code=25
):
    """The former device emulator failed to wait for its work."""


class InvalidFilterSettingError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidFilterSetting", code=26
):
    """Linear filtering was asked of a texture that does not hold floats."""


class InvalidNormSettingError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidNormSetting", code=27
):
    """This element type cannot be read as a normalised float."""


class MixedDeviceExecutionError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorMixedDeviceExecution", code=28
):
    """Real and emulated device code were used together."""


class NotYetImplementedError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorNotYetImplemented", code=31
):
    """This pre-release runtime lacks the function."""


class MemoryValueTooLargeError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorMemoryValueTooLarge", code=32
):
    """An emulated device address needed more than 32 bits."""


class StubLibraryError(CudaError, _kinds.DriverError, status_name="cudaErrorStubLibrary", code=34):
    """The driver library that was loaded is the toolkit's link-time placeholder."""

    hint = (
        "Take the stubs folder out of LD_LIBRARY_PATH, and check that a real driver is installed."
    )


class InsufficientDriverError(
    CudaError, _kinds.DriverError, status_name="cudaErrorInsufficientDriver", code=35
):
    """No driver was found, or it is older than this runtime needs."""

    hint = (
        "Run nvidia-smi. If that fails, install a driver or give the container GPU access. If it "
        "works, update the driver or use an older toolkit."
    )


class CallRequiresNewerDriverError(
    CudaError, _kinds.DriverError, status_name="cudaErrorCallRequiresNewerDriver", code=36
):
    """This function came after the installed driver."""

    hint = "Update the driver."


class InvalidSurfaceError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidSurface", code=37
):
    """The call was given something that is not a usable surface."""


class DuplicateVariableNameError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorDuplicateVariableName", code=43
):
    """Two source files define device variables of one name."""


class DuplicateTextureNameError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorDuplicateTextureName", code=44
):
    """Two source files define textures of one name."""


class DuplicateSurfaceNameError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorDuplicateSurfaceName", code=45
):
    """Two source files define surfaces of one name."""


class DevicesUnavailableError(
    CudaError, _kinds.BusyError, status_name="cudaErrorDevicesUnavailable", code=46
):
    """No device can take this process at present."""

    hint = (
        "In exclusive-process mode one process holds the card: look at nvidia-smi. If none does, "
        "reinstall the driver."
    )


class IncompatibleDriverContextError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorIncompatibleDriverContext", code=49
):
    """The runtime cannot work in the context that the driver API made current."""

    hint = "Use the device's primary context."


class MissingConfigurationError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorMissingConfiguration", code=52
):
    """A kernel was launched with no grid and block size set for it."""


class PriorLaunchFailureError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorPriorLaunchFailure", code=53
):
    """An earlier kernel had failed."""


class LaunchMaxDepthExceededError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchMaxDepthExceeded", code=65
):
    """Kernels launched kernels to a greater depth than the device allows."""


class LaunchFileScopedTexError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchFileScopedTex", code=66
):
    """A kernel launched from the device uses a texture declared at file scope."""

    hint = "Use a texture object."


class LaunchFileScopedSurfError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchFileScopedSurf", code=67
):
    """A kernel launched from the device uses a surface declared at file scope."""

    hint = "Use a surface object."


class SyncDepthExceededError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorSyncDepthExceeded", code=68
):
    """A kernel waited for its children at too deep a level of nesting."""

    hint = "Raise cudaLimitDevRuntimeSyncDepth before the first launch."


class LaunchPendingCountExceededError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchPendingCountExceeded", code=69
):
    """Kernels queued more child launches than there is room for."""

    hint = "Raise cudaLimitDevRuntimePendingLaunchCount."


class InvalidDeviceFunctionError(
    CudaError, _kinds.ArchMismatchError, status_name="cudaErrorInvalidDeviceFunction", code=98
):
    """The kernel is unknown, or was not built for this GPU."""

    hint = (
        "Rebuild with the card's compute capability in the target list, or install a build that "
        "has it. `enforce doctor PATH` shows what a program or library holds."
    )


class NoDeviceError(CudaError, _kinds.NoDeviceError, status_name="cudaErrorNoDevice", code=100):
    """The driver sees no GPU."""

    hint = (
        "Check CUDA_VISIBLE_DEVICES and the container's GPU access. After a kernel update, reboot."
    )


class InvalidDeviceError(
    CudaError, _kinds.NoDeviceError, status_name="cudaErrorInvalidDevice", code=101
):
    """No visible GPU has this ordinal."""

    hint = (
        "Ordinals count from 0 among the visible GPUs. Check CUDA_VISIBLE_DEVICES, and that a "
        "node has no more ranks than GPUs."
    )


class DeviceNotLicensedError(
    CudaError, _kinds.DriverError, status_name="cudaErrorDeviceNotLicensed", code=102
):
    """This virtual GPU has no licence to compute."""

    hint = "Check that the guest can reach its licence server."


class SoftwareValidityNotEstablishedError(
    CudaError, _kinds.DriverError, status_name="cudaErrorSoftwareValidityNotEstablished", code=103
):
    """The runtime's or the driver's self-test failed."""

    hint = "Reinstall the driver and the toolkit."


class StartupFailureError(
    CudaError, _kinds.InternalError, status_name="cudaErrorStartupFailure", code=127
):
    """The runtime failed inside its own start-up."""


class InvalidKernelImageError(
    CudaError, _kinds.ArchMismatchError, status_name="cudaErrorInvalidKernelImage", code=200
):
    """The driver cannot load this compiled module."""

    hint = (
        "The file is seldom damaged: usually the toolkit is newer than the driver, or the build "
        "is for another GPU. `enforce doctor PATH` shows which."
    )


class DeviceUninitializedError(
    CudaError, _kinds.NotInitializedError, status_name="cudaErrorDeviceUninitialized", code=201
):
    """This thread has no usable context."""

    hint = "Make a context current in this thread, or select a device in it, before the call."


class MapBufferObjectFailedError(
    CudaError, _kinds.InternalError, status_name="cudaErrorMapBufferObjectFailed", code=205
):
    """A buffer could not be mapped into the GPU's address space."""


class UnmapBufferObjectFailedError(
    CudaError, _kinds.InternalError, status_name="cudaErrorUnmapBufferObjectFailed", code=206
):
    """A buffer's mapping could not be removed."""


class ArrayIsMappedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorArrayIsMapped", code=207
):
    """The array cannot be destroyed while it is mapped."""


class AlreadyMappedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorAlreadyMapped", code=208
):
    """The resource was mapped before and has not been unmapped."""


class NoKernelImageForDeviceError(
    CudaError, _kinds.ArchMismatchError, status_name="cudaErrorNoKernelImageForDevice", code=209
):
    """This binary holds no code that this GPU can run."""

    hint = (
        "Rebuild with the card's compute capability in the target list, or install a build that "
        "has it. `enforce doctor PATH` shows what a program or library holds."
    )


class AlreadyAcquiredError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorAlreadyAcquired", code=210
):
    """The resource was acquired before and has not been released."""


class NotMappedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorNotMapped", code=211
):
    """The resource must be mapped first."""


class NotMappedAsArrayError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorNotMappedAsArray", code=212
):
    """The mapped resource cannot be reached as an array."""


class NotMappedAsPointerError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorNotMappedAsPointer", code=213
):
    """The mapped resource cannot be reached through a pointer."""


class ECCUncorrectableError(
    CudaError, _kinds.HardwareError, status_name="cudaErrorECCUncorrectable", code=214
):
    """GPU memory is corrupt beyond what ECC can repair."""

    hint = (
        "Exclude this node, or the job will land on it again. A reset or reboot sometimes clears "
        "the fault."
    )


class UnsupportedLimitError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorUnsupportedLimit", code=215
):
    """This device has no such limit to read or set."""


class DeviceAlreadyInUseError(
    CudaError, _kinds.BusyError, status_name="cudaErrorDeviceAlreadyInUse", code=216
):
    """Another thread has exclusive use of this device or context."""

    recovery = _Recovery.fix_call


class PeerAccessUnsupportedError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorPeerAccessUnsupported", code=217
):
    """These two GPUs cannot reach each other's memory."""

    recovery = _Recovery.fix_setup
    hint = "Ask whether peer access is possible first, and copy through the host where it is not."


class InvalidPtxError(
    CudaError, _kinds.CompilationError, status_name="cudaErrorInvalidPtx", code=218
):
    """The driver could not compile this PTX."""

    hint = "Read the JIT error log. A toolkit newer than the driver also causes this."


class InvalidGraphicsContextError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidGraphicsContext", code=219
):
    """There is no usable OpenGL or DirectX context to share with."""


class NvlinkUncorrectableError(
    CudaError, _kinds.HardwareError, status_name="cudaErrorNvlinkUncorrectable", code=220
):
    """Data was corrupted on an NVLink beyond repair."""

    hint = "Exclude this node, and read the Xid lines in its kernel log."


class JitCompilerNotFoundError(
    CudaError, _kinds.DriverError, status_name="cudaErrorJitCompilerNotFound", code=221
):
    """The driver's PTX compiler library is missing."""

    hint = "Install libnvidia-ptxjitcompiler, or build machine code for this GPU."


class UnsupportedPtxVersionError(
    CudaError, _kinds.ArchMismatchError, status_name="cudaErrorUnsupportedPtxVersion", code=222
):
    """This PTX comes from a toolkit newer than the driver."""

    hint = (
        "Update the driver, or build with a toolkit no newer than the CUDA version that "
        "nvidia-smi shows. `enforce doctor PATH` shows which driver a program or library needs."
    )


class JitCompilationDisabledError(
    CudaError, _kinds.CompilationError, status_name="cudaErrorJitCompilationDisabled", code=223
):
    """The program has only PTX for this GPU, and compiling PTX is switched off."""

    recovery = _Recovery.fix_setup
    hint = "Unset CUDA_DISABLE_PTX_JIT, or build machine code for this GPU."


class UnsupportedExecAffinityError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorUnsupportedExecAffinity", code=224
):
    """This device cannot limit a context to part of its multiprocessors as asked."""


class UnsupportedDevSideSyncError(
    CudaError, _kinds.CompilationError, status_name="cudaErrorUnsupportedDevSideSync", code=225
):
    """This PTX waits for the device from inside a kernel, which is no longer possible."""


class ContainedError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorContained", code=226
):
    """The GPU stopped this process's work to contain a fault."""

    hint = (
        "Look for a bad access to a peer's memory. If there is none, read the Xid lines in the "
        "kernel log."
    )


class InsufficientLoaderVersionError(
    CudaError, _kinds.DriverError, status_name="cudaErrorInsufficientLoaderVersion", code=227
):
    """The driver's loader is too old for this fat binary."""

    hint = "Update the driver."


class InvalidSourceError(
    CudaError, _kinds.CompilationError, status_name="cudaErrorInvalidSource", code=300
):
    """The source given for a kernel cannot be used."""


class FileNotFoundError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorFileNotFound", code=301
):
    """There is no file at the path given."""


class SharedObjectSymbolNotFoundError(
    CudaError, _kinds.CompilationError, status_name="cudaErrorSharedObjectSymbolNotFound", code=302
):
    """A module refers to a symbol that nothing defines."""


class SharedObjectInitFailedError(
    CudaError, _kinds.ArchMismatchError, status_name="cudaErrorSharedObjectInitFailed", code=303
):
    """A module of GPU code could not be set up."""

    hint = "Check that it was built for this GPU, with `enforce doctor PATH`."


class OperatingSystemError(
    CudaError, _kinds.InternalError, status_name="cudaErrorOperatingSystem", code=304
):
    """A system call failed beneath the driver."""

    hint = (
        "Check the limits on locked memory and open files, and what the container or sandbox "
        "forbids."
    )


class InvalidResourceHandleError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidResourceHandle", code=400
):
    """A stream, event or other handle is not valid here."""

    hint = (
        "A handle works only on the device and in the context that made it, and only until it is "
        "destroyed."
    )


class IllegalStateError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorIllegalState", code=401
):
    """An object is in the wrong state for this call."""


class LossyQueryError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLossyQuery", code=402
):
    """The answer to this query would leave out something that matters."""

    hint = "Use the newest form of the function, and pass its optional outputs."


class SymbolNotFoundError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorSymbolNotFound", code=500
):
    """No kernel or variable of this name was found."""

    hint = 'C++ names are mangled: declare the kernel extern "C", or look up its lowered name.'


class NotReadyError(CudaError, _kinds.NotReadyError, status_name="cudaErrorNotReady", code=600):
    """The queued work has not finished yet."""

    hint = "This is no fault. Poll with ready() or ENFORCE_GPU_READY."


class IllegalAddressError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorIllegalAddress", code=700
):
    """A kernel read or wrote memory that it does not own."""

    hint = (
        "Look for an index out of range in the inputs. Run under compute-sanitizer, or on the "
        "CPU, to find it."
    )


class LaunchOutOfResourcesError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchOutOfResources", code=701
):
    """A block of this kernel needs more registers or other resources than the GPU has."""

    hint = (
        "Use fewer threads in a block or __launch_bounds__, and check the number and size of the "
        "arguments."
    )


class LaunchTimeoutError(
    CudaError, _kinds.TimedOutError, status_name="cudaErrorLaunchTimeout", code=702
):
    """A watchdog ended a kernel that ran too long."""

    recovery = _Recovery.restart_process
    hint = "Use a GPU that drives no display, or split the work into shorter kernels."


class LaunchIncompatibleTexturingError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorLaunchIncompatibleTexturing", code=703
):
    """The launch uses a texturing mode that the kernel cannot work with."""


class PeerAccessAlreadyEnabledError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorPeerAccessAlreadyEnabled", code=704
):
    """Peer access to that device is on already."""

    hint = "This is harmless: name it in allow= or ENFORCE_GPU_ALLOW."


class PeerAccessNotEnabledError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorPeerAccessNotEnabled", code=705
):
    """Peer access to that device was never switched on."""


class SetOnActiveProcessError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorSetOnActiveProcess", code=708
):
    """This setting cannot change once the device is in use."""

    hint = "Make this call before any that allocates or launches."


class ContextIsDestroyedError(
    CudaError, _kinds.NotInitializedError, status_name="cudaErrorContextIsDestroyed", code=709
):
    """This thread's context has been destroyed, or was never started."""

    hint = "Look for an object that outlived a device reset."


class AssertError(CudaError, _kinds.KernelFaultError, status_name="cudaErrorAssert", code=710):
    """An assertion failed inside a kernel."""

    hint = (
        "The line that the kernel printed earlier names the cause. Usually a label or an index is "
        "out of range."
    )


class TooManyPeersError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorTooManyPeers", code=711
):
    """A device has no room for another peer mapping."""

    recovery = _Recovery.fix_setup


class HostMemoryAlreadyRegisteredError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorHostMemoryAlreadyRegistered", code=712
):
    """Part of this host range is pinned already."""


class HostMemoryNotRegisteredError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorHostMemoryNotRegistered", code=713
):
    """This address does not start a pinned host range."""


class HardwareStackError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorHardwareStackError", code=714
):
    """A kernel overflowed or corrupted its call stack."""

    hint = "Look for deep recursion or large local arrays, or raise cudaLimitStackSize."


class IllegalInstructionError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorIllegalInstruction", code=715
):
    """A kernel reached an instruction that the GPU cannot execute."""

    hint = (
        "Check that it was built for this very architecture, then run it under compute-sanitizer."
    )


class MisalignedAddressError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorMisalignedAddress", code=716
):
    """A kernel used an address that is not a multiple of the access size."""

    hint = "Look for a cast to a wider or vector type at an odd offset."


class InvalidAddressSpaceError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorInvalidAddressSpace", code=717
):
    """A kernel applied an instruction to a kind of memory that it cannot act on."""

    hint = "An atomic on a local variable is the usual cause."


class InvalidPcError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorInvalidPc", code=718
):
    """A kernel jumped to an address that holds no code."""

    hint = "Look for a host function pointer or virtual call used on the device."


class LaunchFailureError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorLaunchFailure", code=719
):
    """A kernel stopped on an exception or a trap."""

    hint = "Read what the kernel printed, then run it under compute-sanitizer."


class CooperativeLaunchTooLargeError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorCooperativeLaunchTooLarge", code=720
):
    """A cooperative launch has more blocks than can be resident at once."""

    hint = "Size the grid from the kernel's occupancy and the number of multiprocessors."


class TensorMemoryLeakError(
    CudaError, _kinds.KernelFaultError, status_name="cudaErrorTensorMemoryLeak", code=721
):
    """A kernel ended while it still held tensor memory."""


class NotPermittedError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorNotPermitted", code=800
):
    """The call is forbidden in this situation."""

    hint = "Host callbacks, for one, must make no GPU calls."


class NotSupportedError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorNotSupported", code=801
):
    """This device or platform lacks the feature."""

    hint = (
        "Virtual GPUs, partitioned GPUs and WSL each lack some features. Query the device's "
        "attributes first."
    )


class SystemNotReadyError(
    CudaError, _kinds.DriverError, status_name="cudaErrorSystemNotReady", code=802
):
    """A service that the driver depends on is not up."""

    # The runtime starts the driver once, and keeps that result. So too for 807 and 919.
    recovery = _Recovery.restart_process
    hint = (
        "No initialisation call is missing. On an NVSwitch machine, start nvidia-fabricmanager at "
        "the driver's version."
    )


class SystemDriverMismatchError(
    CudaError, _kinds.DriverError, status_name="cudaErrorSystemDriverMismatch", code=803
):
    """The driver's libraries and its kernel module are of different versions."""

    hint = (
        "Reboot after a driver upgrade. In a container, look for a stale compat library on the "
        "search path."
    )


class CompatNotSupportedOnDeviceError(
    CudaError, _kinds.DriverError, status_name="cudaErrorCompatNotSupportedOnDevice", code=804
):
    """The forward-compatibility driver was loaded, and it does not serve this GPU."""

    hint = (
        "The card is seldom at fault. Reboot after a driver upgrade, or take the compat folder "
        "off the search path."
    )


class MpsConnectionFailedError(
    CudaError, _kinds.DriverError, status_name="cudaErrorMpsConnectionFailed", code=805
):
    """The MPS daemon or server could not be reached."""

    hint = "Check that it runs, and that CUDA_MPS_PIPE_DIRECTORY names its folder."


class MpsRpcFailureError(
    CudaError, _kinds.DriverError, status_name="cudaErrorMpsRpcFailure", code=806
):
    """A request to the MPS server broke down."""


class MpsServerNotReadyError(
    CudaError, _kinds.BusyError, status_name="cudaErrorMpsServerNotReady", code=807
):
    """The MPS server takes no clients for now, as while it recovers from a fault."""

    recovery = _Recovery.restart_process


class MpsMaxClientsReachedError(
    CudaError, _kinds.BusyError, status_name="cudaErrorMpsMaxClientsReached", code=808
):
    """The MPS server has no room for another client."""

    recovery = _Recovery.fix_setup


class MpsMaxConnectionsReachedError(
    CudaError, _kinds.BusyError, status_name="cudaErrorMpsMaxConnectionsReached", code=809
):
    """The MPS server has no device connections left."""

    recovery = _Recovery.fix_setup
    hint = "Lower CUDA_DEVICE_MAX_CONNECTIONS, or run fewer clients."


class MpsClientTerminatedError(
    CudaError, _kinds.DriverError, status_name="cudaErrorMpsClientTerminated", code=810
):
    """The MPS server ended this client."""

    recovery = _Recovery.restart_process


class CdpNotSupportedError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorCdpNotSupported", code=811
):
    """Kernels cannot launch kernels in this configuration, as under MPS."""

    recovery = _Recovery.fix_setup


class CdpVersionMismatchError(
    CudaError, _kinds.UnsupportedError, status_name="cudaErrorCdpVersionMismatch", code=812
):
    """The program mixes two generations of launching kernels from kernels."""


class StreamCaptureUnsupportedError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureUnsupported", code=900
):
    """This call cannot be made while a stream is being captured."""

    hint = "Move allocations, blocking copies and synchronisation out of the capture."


class StreamCaptureInvalidatedError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureInvalidated", code=901
):
    """An earlier error has spoiled this capture."""

    hint = "Find the first error since the capture began: this one only follows from it."


class StreamCaptureMergeError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureMerge", code=902
):
    """The call would join two separate captures into one."""


class StreamCaptureUnmatchedError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureUnmatched", code=903
):
    """The capture was ended on another stream than it began on."""


class StreamCaptureUnjoinedError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureUnjoined", code=904
):
    """The capture ended while a forked stream had not joined it again."""

    hint = "Make the first stream wait on an event from each stream that it forked."


class StreamCaptureIsolationError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureIsolation", code=905
):
    """The call would make captured and uncaptured work depend on each other."""


class StreamCaptureImplicitError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureImplicit", code=906
):
    """Work on the legacy default stream would depend on a capture."""

    hint = "Give that work a stream, or capture on a non-blocking one."


class CapturedEventError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorCapturedEvent", code=907
):
    """This event was recorded in a capture, so it cannot be queried or waited for here."""


class StreamCaptureWrongThreadError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorStreamCaptureWrongThread", code=908
):
    """The capture was ended from another thread than began it."""


class TimeoutError(CudaError, _kinds.TimedOutError, status_name="cudaErrorTimeout", code=909):
    """A wait reached its time limit."""

    recovery = _Recovery.wait


class GraphExecUpdateFailureError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorGraphExecUpdateFailure", code=910
):
    """The graph changed in a way that cannot be applied to its instance."""

    hint = "Instantiate the graph anew."


class ExternalDeviceError(
    CudaError, _kinds.HardwareError, status_name="cudaErrorExternalDevice", code=911
):
    """A device outside the GPU reported a failure, so the data that it shares may be corrupt."""

    recovery = _Recovery.restart_process


class InvalidClusterSizeError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidClusterSize", code=912
):
    """The launch's thread block clusters have a shape that cannot run."""

    hint = "Each grid dimension must be a multiple of the cluster's."


class FunctionNotLoadedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorFunctionNotLoaded", code=913
):
    """This call needs a kernel that has been loaded, and this one has not."""


class InvalidResourceTypeError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorInvalidResourceType", code=914
):
    """A device resource is of a sort that this call cannot use."""


class InvalidResourceConfigurationError(
    CudaError,
    _kinds.InvalidCallError,
    status_name="cudaErrorInvalidResourceConfiguration",
    code=915,
):
    """The device resources given are too few, or do not fit this call."""


class StreamDetachedError(
    CudaError, _kinds.InvalidCallError, status_name="cudaErrorStreamDetached", code=917
):
    """The stream has lost its context, as when a green context is destroyed."""


class GraphRecaptureFailureError(
    CudaError, _kinds.CaptureError, status_name="cudaErrorGraphRecaptureFailure", code=918
):
    """Capturing again into an existing graph failed and was abandoned."""


class FabricNotReadyError(
    CudaError, _kinds.DriverError, status_name="cudaErrorFabricNotReady", code=919
):
    """The GPU fabric was still being probed when the wait for it ran out."""

    recovery = _Recovery.restart_process
    hint = "If it keeps happening, check the fabric manager or raise CUDA_FABRIC_INIT_TIMEOUT_MS."


class UnknownError(CudaError, _kinds.InternalError, status_name="cudaErrorUnknown", code=999):
    """The driver failed and gave no reason."""

    hint = (
        "At start-up, and above all after a suspend, reload the nvidia_uvm module or reboot. "
        "Later in a run, read the kernel log."
    )


class ApiFailureBaseError(
    CudaError, _kinds.InternalError, status_name="cudaErrorApiFailureBase", code=10000
):
    """An old runtime passed on a driver failure that it had no status for."""
