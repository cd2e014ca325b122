"""What NVIDIA's and AMD's drivers log."""

import pytest

import enforce
from enforce._match.causes import cause_of
from enforce._match.tables import data


def xid(number, rest="pid=7, name=python", bus="PCI:0000:3b:00"):
    return enforce.classify(f"[812.5] NVRM: Xid ({bus}): {number}, {rest}")


@pytest.mark.parametrize(
    ("number", "kind", "advice"),
    [
        (8, "timed_out", "never ends"),
        (31, "kernel_fault", "index"),
        (48, "hardware", "ECC"),
        (79, "hardware", "power"),
    ],
)
def test_an_xid_line_says_what_its_number_means(number, kind, advice):
    error = xid(number)
    assert (error.kind, error.fatal) == (kind, True)
    assert error.summary.startswith(f"Xid {number}: ")
    assert advice in error.hint


@pytest.mark.parametrize(
    "number", [46, 48, 62, 64, 95, 109, 110, 119, 136, 140, 143, 155, 156, 158, 173, 175]
)
def test_an_xid_that_needs_a_reset_condemns_the_card(number):
    assert (xid(number).recovery, cause_of(xid(number))) == ("replace_device", "hardware")


@pytest.mark.parametrize("number", [11, 13, 25, 32, 39, 68, 69, 80, 94, 126])
def test_an_xid_that_needs_a_restart_does_not(number):
    assert (xid(number).recovery, cause_of(xid(number))) == ("restart_process", "gpu_error")


@pytest.mark.parametrize("number", [38, 45, 63, 92, 93, 106, 121, 137, 157, 160, 174, 176])
def test_an_xid_that_needs_nothing_is_no_failure(number):
    assert xid(number) is None


@pytest.mark.parametrize("number", [61, 166, 190])
def test_an_xid_that_the_catalog_does_not_explain_blames_nothing(number):
    assert (xid(number).kind, xid(number).fatal) == ("internal", False)


@pytest.mark.parametrize("number", [144, 145, 146, 149, 150])
def test_an_nvlink_xid_counts_only_if_it_is_fatal(number):
    assert xid(number, "SAW_MVB Fatal XC0 i0 Link 00").kind == "hardware"
    assert xid(number, "SAW_MVB Nonfatal XC0 i0 Link 00") is None


def test_xid_154_is_the_drivers_own_verdict():
    change = "GPU recovery action changed from {} to {}".format
    assert xid(154, change("0x0 (None)", "0x2 (Node Reboot Required)")).kind == "hardware"
    assert xid(154, change("0x1 (GPU Reset Required)", "0x0 (None)")) is None


@pytest.mark.parametrize(
    ("action", "advice"), [("Drain P2P", "peer"), ("Recover IMEX Domain", "imex")]
)
def test_xid_154_asks_for_no_reset_where_the_driver_does_not(action, advice):
    error = xid(154, f"GPU recovery action changed from 0x0 (None) to 0x3 ({action})")
    assert (error.recovery, advice in error.hint) == ("restart_process", True)


def test_every_xid_follows_the_catalogs_action():
    recoveries = {"RESTART_APP": "restart_process", "RESET_GPU": "replace_device", "IGNORE": None}
    for number, (_, action) in data("xids.json").items():
        if action in recoveries and number != "43":  # the GPU is healthy, but the process has ended
            assert getattr(xid(number), "recovery", None) == recoveries[action], number


@pytest.mark.parametrize(
    "text",
    [
        "[host: n1, GPU index: 2, faulting addr: 0x7f00, kernel: scan]",
        "Memory access fault by GPU node-2.\n[host: n1, GPU index: 2, kernel: scan]",
        "Callback: Queue 0x7f45 aborting with error : HSA_STATUS_ERROR_MEMORY_FAULT: bad address. "
        "code: 0x2b [host: n1, GPU index: 2, kernel: scan]",
    ],
)
def test_rocms_bracket_names_the_kernel_wherever_it_stands(text):
    error = enforce.classify(text)
    assert (error.kind, error.host, error.device, error.kernel) == ("kernel_fault", "n1", 2, "scan")


def test_an_xid_of_a_mig_instance_is_read():
    assert xid(48, bus="PCI:0000:01:00 GPU-I:05 GPU-CI:00").kind == "hardware"


def test_a_databases_xid_is_not_one():
    assert enforce.classify("replaying the commit of xid 79") is None


@pytest.mark.parametrize(
    ("reason", "kind"),
    [
        ("Page not present", "kernel_fault"),
        ("DRAM ECC failure", "hardware"),
        ("SRAM ECC failure", "hardware"),
    ],
)
def test_an_amd_memory_fault_is_read_by_its_reason(reason, kind):
    line = (
        f"Memory access fault by GPU node-2 (Agent handle: 0x5) on address 0x7. Reason: {reason}."
    )
    assert enforce.classify(line).kind == kind


def test_a_ring_that_recovered_is_no_hardware_fault():
    line = "amdgpu 0000:03:00.0: amdgpu: ring gfx_0.0.0 timeout, "
    assert enforce.classify(line + "signaled seq=4, emitted seq=6").kind == "hardware"
    assert enforce.classify(line + "but soft recovered").kind == "timed_out"
