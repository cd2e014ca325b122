"""test_cublas_and_cudnn.py runs these in one process, with PyTorch's CUDA build."""

import threading

import pytest
import torch
from torch import nn
from transformers import GPT2Config, GPT2LMHeadModel

import enforce

MIB = 1 << 20
IMAGES, SEQUENCES = (4, 3, 32, 32), (4, 64, 128)


def convolutional():
    return nn.Sequential(
        nn.Conv2d(3, 16, 3, padding=1),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(16, 16, 3, stride=2, dilation=2, groups=4),
        nn.ConvTranspose2d(16, 8, 3, stride=2, output_padding=1),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(8, 10),
    )


def transformer():
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(128, 2, batch_first=True), 2)


def train(model, shape, autocast=None, **optimizer_options):
    optimizer = torch.optim.AdamW(model.cuda().parameters(), **optimizer_options)
    for _ in range(2):
        optimizer.zero_grad()
        with torch.autocast("cuda", autocast, enabled=autocast is not None):
            output = model(torch.randn(shape).cuda())
        (output[0] if isinstance(output, tuple) else output).square().mean().backward()
        optimizer.step()
    torch.cuda.synchronize()
    assert all(each.grad.shape == each.shape for each in model.parameters())


@pytest.mark.parametrize(
    ("autocast", "options"),
    [(None, {}), (torch.float16, {"foreach": True}), (torch.bfloat16, {"fused": True})],
)
@pytest.mark.parametrize(("make", "shape"), [(convolutional, IMAGES), (transformer, SEQUENCES)])
def test_a_model_trains_and_infers(make, shape, options, autocast):
    model = make()
    train(model, shape, autocast, **options)
    with torch.inference_mode():
        assert len(model.eval()(torch.randn(shape).cuda())) == shape[0]


def test_cudnn_benchmarks_its_algorithms():
    with torch.backends.cudnn.flags(enabled=True, benchmark=True):
        train(convolutional().to(memory_format=torch.channels_last), (4, 3, 40, 40))


@pytest.mark.filterwarnings("error:RNN module weights are not part of single contiguous")
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (nn.LSTM, {"dropout": 0.1, "bidirectional": True}),
        (nn.LSTM, {"proj_size": 8, "bias": False}),
        (nn.GRU, {}),
        (nn.RNN, {}),
    ],
)
def test_a_recurrent_network_keeps_its_weights_in_cudnns_layout_and_trains(kind, options):
    model = kind(128, 32, num_layers=2, **options)
    before = [each.detach().clone() for each in model.parameters()]
    after = [each.cpu() for each in model.cuda().parameters()]
    assert all(map(torch.equal, before, after))
    train(model, SEQUENCES)


def attend():
    query = torch.randn(2, 4, 128, 64, dtype=torch.bfloat16).cuda().requires_grad_()
    nn.functional.scaled_dot_product_attention(query, query, query).sum().backward()


def train_convolutions():
    train(convolutional(), IMAGES)


@pytest.mark.parametrize(
    ("kernel", "work"),
    [
        ("cudnnBackendExecute", attend),
        ("cudnnBackendExecute", train_convolutions),
        ("cudnnBatchNormalizationBackward", train_convolutions),
        ("cublasLtMatmul", train_convolutions),
        ("cublasSgemm", train_convolutions),
        ("cudnnRNNBackwardWeights", lambda: train(nn.LSTM(128, 32), SEQUENCES)),
    ],
)
def test_by_default_pytorch_uses_the_library_and_meets_its_fault(simulated_gpu, kernel, work):
    work()
    simulated_gpu.fault("cudaErrorIllegalAddress", kernel=kernel)
    with pytest.raises(enforce.KernelFaultError), enforce.guard("step", sync=True):
        work()


def test_a_kernel_that_pytorch_compiles_with_nvrtc_is_launched(simulated_gpu):
    simulated_gpu.fault("cudaErrorIllegalAddress", kernel="erfc")
    torch.ones(4).cuda().erfc()
    with pytest.raises(enforce.KernelFaultError):
        enforce.check_health()


def test_a_new_threads_handle_does_not_fit_on_a_full_card(simulated_gpu):
    square = torch.ones(8, 8).cuda()
    errors = []

    def multiply():
        try:
            with enforce.guard("multiply"):
                square @ square
        except enforce.OutOfMemoryError as error:
            errors.append(error.status_name)

    simulated_gpu.memory = simulated_gpu.allocated + MIB
    thread = threading.Thread(target=multiply)
    thread.start()
    thread.join()
    assert errors == ["CUBLAS_STATUS_ALLOC_FAILED"]


def test_a_step_is_captured_in_a_graph(simulated_gpu):
    model, images = convolutional().cuda(), torch.randn(IMAGES).cuda()
    model(images).sum().backward()
    simulated_gpu.fault("cudaErrorIllegalAddress", kernel="cudnnBackendExecute")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        model(images)
    enforce.check_health()
    graph.replay()
    with pytest.raises(enforce.KernelFaultError):
        enforce.check_health()


def test_shrink_on_oom_brings_a_gpt2_step_down_to_a_batch_that_fits(simulated_gpu):
    simulated_gpu.memory = 16 << 30
    with torch.device("cuda"):
        model = GPT2LMHeadModel(GPT2Config())
    optimizer = torch.optim.AdamW(model.parameters())
    tried = []

    @enforce.shrink_on_oom("batch")
    def step(batch):
        tried.append(batch)
        optimizer.zero_grad()
        tokens = torch.zeros(batch, 1024, dtype=torch.int64).cuda()
        model(tokens, labels=tokens).loss.backward()
        optimizer.step()

    step(batch=48)
    assert tried == [48, 24, 12, 6]
    assert len(optimizer.state) == len(list(model.parameters()))
