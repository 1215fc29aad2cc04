"""librtsstats through ctypes, as an FFI that never saw the header would use it."""

import ctypes as c


class Field(c.Structure):
    _fields_ = (
        *((name, c.c_uint32) for name in ("size", "offset", "type", "unit", "kind", "since")),
        ("name", c.c_char_p),
    )


FIELD = c.POINTER(Field)
SIGNATURES = {
    "sizeof": (c.c_size_t, c.c_char_p),
    "field_at": (FIELD, c.c_size_t),
    "field_find": (FIELD, c.c_char_p),
    "peek": (c.c_int32, c.c_void_p, c.c_size_t, FIELD, c.POINTER(c.c_uint64)),
    "ptr": (c.c_void_p, c.c_void_p, c.c_size_t, FIELD),
    "constant": (c.c_int32, c.c_char_p, c.POINTER(c.c_int64)),
    "open_pid": (c.c_int32, c.c_int64, c.c_void_p, c.POINTER(c.c_void_p), c.c_void_p),
    "read": (c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p),
    "close": (None, c.c_void_p),
}


class Library:
    """Its attributes are the C functions, without their prefix."""

    def __init__(self, path):
        library = c.CDLL(str(path))
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(library, f"rtss_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(self, name, function)

    def value_of(self, name):
        value = c.c_int64()
        assert self.constant(name.encode(), value) == 0, name
        return value.value

    def fields(self):
        index = 0
        while field := self.field_at(index):
            yield field.contents
            index += 1

    def sample(self, pid):
        """The bytes of one sample."""
        size = self.sizeof(b"rtss_stats")
        buffer = c.create_string_buffer(bytes(c.c_uint32(size)), size)
        source = c.c_void_p()
        assert self.open_pid(pid, None, source, None) == 0
        assert self.read(source, buffer, None) == 0
        self.close(source)
        return buffer

    def values(self, buffer):
        """Each field's value by name, or None where it is absent."""
        signed, absent = self.value_of("RTSS_TYPE_INT64"), self.value_of("RTSS_ERR_ABSENT")
        values = {}
        for field in self.fields():
            bits = c.c_uint64()
            status = self.peek(buffer, len(buffer), field, bits)
            assert status in (0, absent)
            value = c.c_int64(bits.value).value if field.type == signed else bits.value
            values[field.name.decode()] = None if status else value
        return values
