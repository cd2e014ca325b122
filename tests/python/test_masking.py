"""Which text is taken for a secret, and which is left to be read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enforce._base.secrets import Masker

S = "q7Rz0pLw93xKcV2mN8bT4hYd"


@pytest.mark.parametrize(
    "text",
    [
        f"postgresql://ada:{S}@db.example.invalid:5432/runs",
        f"git clone https://{S}@example.invalid/model.git",
        f"https://example.invalid/a?X-Amz-Signature={S}&x=1",
        f"https://example.invalid/a?sv=2024&sig={S}",
        f"python train.py --hf-token {S} --lr 3",
        f"python train.py --token={S}",
        f"AWS_SECRET_ACCESS_KEY={S}",
        f"Namespace(api_key='{S}', lr=0.1)",
        f'{{"password": "{S}", "user": "ada"}}',
        f"Command '['train', '--token', '{S}']' returned non-zero exit status 1",
        f"  db_password: {S}",
        f"Authorization: Bearer {S}",
        f"authorization: Basic {S}==",
        f"Incorrect API key provided: sk-proj-{S}.",
        f"bad credentials ghp_{S}",
        f"\x1b[31mhf_{S}\x1b[0m",
        f"\x1b[33mtoken\x1b[0m=\x1b[32m'{S}'\x1b[0m",
        f"b'refused:\\nhf_{S}'",
        f"[rank0]: INFO user: ada, password: {S}",
        f"Using API key: {S} for this run",
        f"token=b'{S}'",
        f'password => "{S}"',
        f"password=p&{S}",
        f'{{"message": "{{\\"password\\": \\"{S}\\"}}"}}',
        f"postgres://ada:ab/{S}@db/runs",
        f"[(b'authorization', b'Bearer {S}')]",
        f"api_keys=['first', '{S}']",
        f'api_key: str = "{S}"',
        f'os.environ["HF_TOKEN"] = "{S}"',
        f"HF_TOKEN_WRITE={S}",
        f"Server=db;Uid=ada;Pwd={S};",
        f"  hub_token .................. {S}",
        f"+ curl -u ada:{S} https://example.invalid",
        f"+ docker login -u ada -p {S}",
        f"+ wandb login {S}{S}",
        f"Command '['wandb', 'login', '{S}{S}']' returned non-zero exit status 1.",
        f"Namespace(wandb_key='{S}{S}', lr=0.1)",
        f"headers=[('x-api-key', '{S}')]",
        f"Cookie: theme=dark; session={S}",
        f"[rank0]: -----BEGIN PRIVATE KEY-----\n[rank0]: {S}\n[rank0]: {S}",
        f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{S}",
        f"-----BEGIN RSA PRIVATE KEY-----\n{S}\n{S}==\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_in_each_usual_form(text):
    masked = Masker().in_text(text)

    assert S not in masked
    assert "***" in masked


@pytest.mark.parametrize(
    "text",
    [
        "CUDA out of memory. Tried to allocate 2.00 GiB",
        "KeyError: 'learning_rate'",
        "Setting `pad_token_id` to `eos_token_id`:50256, with pad_token='<pad>' and eos_token=end",
        "step 7 tokens=123456 time_per_token=0.02 max_tokens: 512",
        "    token = tokenizer.decode(ids[0])",
        "token_type_ids=[0, 1] TOKEN_FILE=/run/token MAX_TOKEN_LEN=512 PWD=/home/ada",
        "KeyError: 'password' is not among ['user', 'token', 'email']",
        "Cannot read secret: No such file or directory",
        "docker run -u 1000:1000 -p 8080:80 image@sha256:0123abcd",
        "Invalid token: see the lines above",
        "token=None password='' key=attention.weight",
        'File "hub.py", line 9, in hf_hub_download_to_cache_directory',
        "https://example.invalid:8080/data@v2 and ada@example.invalid",
        "task-0123456789abcdef0123456789 finished its forward pass: 12 ms",
    ],
)
def test_ordinary_output_is_left_alone(text):
    assert Masker().in_text(text) == text


def test_the_value_of_a_variable_or_option_that_is_named_like_a_secret_is_masked(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "first-value")
    monkeypatch.setenv("USE_AUTH_TOKEN", "1")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "second-value")
    masker = Masker(["train", "--Password", "third value", "--name=fourth-value"])

    masked = masker.in_text("1 first-value second-value third value fourth-value")

    assert masked == "1 *** second-value *** fourth-value"


def test_a_known_secret_is_found_however_it_is_quoted_but_not_inside_a_word(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "a\\b c&d")
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", "/run/account.json")

    masked = Masker().in_text("'a\\\\b c&d' a%5Cb%20c%26d postgres postgresql /run/account.json")

    assert masked == "'***' *** *** postgresql /run/account.json"


def test_colours_stay_around_what_is_masked():
    assert Masker().in_text(f"\x1b[1mtoken\x1b[0m=\x1b[32m{S}\x1b[0m ok") == (
        "\x1b[1mtoken\x1b[0m=\x1b[32m***\x1b[0m ok"
    )


@given(st.binary())
def test_bytes_that_are_no_secret_pass_unchanged_beside_one(data):
    masker = Masker()
    masked = masker.in_bytes(data + f"\ntoken={S}\n".encode())

    assert masked == masker.in_bytes(data + b"\n") + b"token=***\n"
