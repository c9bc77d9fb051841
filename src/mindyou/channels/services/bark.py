"""Bark, for iPhones."""

from urllib.parse import SplitResult

from mindyou.channels.service import AppriseService, Limits


def translate(address: SplitResult) -> str | None:
    # The app's sample addresses carry a sample text after the key.
    key = address.path.strip("/").partition("/")[0]
    return address._replace(scheme="barks", path=f"/{key}").geturl() if key else None


SERVICE = AppriseService(
    schemes=("bark", "barks"),
    hosts=("api.day.app",),
    translate=translate,
    example="https://api.day.app/KEY",
    # Apple's 4,096 bytes also hold Bark's own fields.
    limits=Limits(size=3_000),
)
