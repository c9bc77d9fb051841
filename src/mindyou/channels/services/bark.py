"""Bark, for iPhones."""

from urllib.parse import SplitResult

from mindyou.channels.service import AppriseService, Limits


def translate(address: SplitResult) -> str | None:
    # Keep only the key: addresses copied from the app have a sample message after it.
    key = address.path.strip("/").partition("/")[0]
    return address._replace(scheme="barks", path=f"/{key}").geturl() if key else None


SERVICE = AppriseService(
    schemes=("bark", "barks"),
    hosts=("api.day.app",),
    translate=translate,
    example="https://api.day.app/KEY",
    # Apple allows 4,096 bytes, but Bark's own fields use some of them.
    limits=Limits(size=3_000),
)
