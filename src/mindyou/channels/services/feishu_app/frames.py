"""The protobuf frame of Feishu's long connection. It keeps the fields that are not named here, to send them back."""

from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto

CONTROL, DATA = 0, 1


def _frame_class() -> Any:
    file = FileDescriptorProto(name="frames.proto", syntax="proto2")
    header = file.message_type.add(name="Header").field
    header.add(name="key", number=1, type=Field.TYPE_STRING)
    header.add(name="value", number=2, type=Field.TYPE_STRING)
    frame = file.message_type.add(name="Frame").field
    frame.add(name="seq_id", number=1, type=Field.TYPE_UINT64)
    frame.add(name="log_id", number=2, type=Field.TYPE_UINT64)
    frame.add(name="service", number=3, type=Field.TYPE_INT32)
    frame.add(name="method", number=4, type=Field.TYPE_INT32)
    frame.add(name="headers", number=5, type=Field.TYPE_MESSAGE, type_name="Header", label=Field.LABEL_REPEATED)
    frame.add(name="payload", number=8, type=Field.TYPE_BYTES)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Frame"))


Frame = _frame_class()


def ping(service: int) -> bytes:
    frame = Frame(seq_id=0, log_id=0, service=service, method=CONTROL, headers=[{"key": "type", "value": "ping"}])
    return bytes(frame.SerializeToString())
