"""Runs the shaders of vertex animation textures under Mesa's software renderer."""
import ctypes
import ctypes.util
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_uint, c_void_p

LIBRARY = ctypes.util.find_library("OSMesa")
SIDE = 64

OSMESA_ATTRIBUTES = (0x22, 0x1908, 0x33, 0x34, 0x36, 3, 0x37, 3, 0)  # RGBA, core profile 3.3
RGBA, RGBA32F, FLOAT, BYTE, NEAREST = 0x1908, 0x8814, 0x1406, 0x1401, 0x2600
TEXTURE_2D, TEXTURE0, MIN_FILTER = 0x0DE1, 0x84C0, 0x2801
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS = 0x8B31, 0x8B30, 0x8B82
ARRAY_BUFFER, FEEDBACK_BUFFER, INTERLEAVED, STATIC_DRAW = 0x8892, 0x8C8E, 0x8C8C, 0x88E4
POINTS, TRIANGLES, COLOR_BIT = 0, 4, 0x4000


def floats(rows):
    values = [value for row in rows for value in row]
    return (c_float * len(values))(*values)


class Player:
    def __init__(self, vertex_text, fragment_text):
        self.mesa = ctypes.CDLL(LIBRARY)
        self.mesa.OSMesaCreateContextAttribs.restype = c_void_p
        self.mesa.OSMesaGetProcAddress.restype = c_void_p
        self.context = c_void_p(
            self.mesa.OSMesaCreateContextAttribs((c_int * 9)(*OSMESA_ATTRIBUTES), None))
        self.pixels = ctypes.create_string_buffer(4 * SIDE * SIDE)
        assert self.mesa.OSMesaMakeCurrent(self.context, self.pixels, BYTE, SIDE, SIDE)
        self.program = self.gl("CreateProgram")
        for kind, text in ((VERTEX_SHADER, vertex_text), (FRAGMENT_SHADER, fragment_text)):
            shader = self.gl("CreateShader", kind)
            self.gl("ShaderSource", shader, 1, byref(c_char_p(text.encode())), None)
            self.gl("CompileShader", shader)
            self.gl("AttachShader", self.program, shader)
        self.gl("TransformFeedbackVaryings", self.program, 1, byref(c_char_p(b"world_position")),
                INTERLEAVED)
        self.gl("LinkProgram", self.program)
        linked = c_int()
        self.gl("GetProgramiv", self.program, LINK_STATUS, byref(linked))
        assert linked.value, "the shaders do not compile"
        self.gl("UseProgram", self.program)
        self.gl("BindVertexArray", self.new("VertexArrays"))

    def close(self):
        self.mesa.OSMesaMakeCurrent(None, None, 0, 0, 0)
        self.mesa.OSMesaDestroyContext(self.context)

    def gl(self, name, *arguments):
        address = self.mesa.OSMesaGetProcAddress(f"gl{name}".encode())
        return ctypes.cast(address, ctypes.CFUNCTYPE(c_int))(*arguments)

    def new(self, kind):
        name = c_uint()
        self.gl(f"Gen{kind}", 1, byref(name))
        return name

    def set(self, name, value):
        place = self.gl("GetUniformLocation", self.program, name.encode())
        if isinstance(value, list):
            self.gl("UniformMatrix4fv", place, 1, 1, floats(value))
        elif isinstance(value, int):
            self.gl("Uniform1i", place, value)
        else:
            self.gl("Uniform1f", place, c_float(value))

    def set_texture(self, name, unit, rows):
        self.gl("ActiveTexture", TEXTURE0 + unit)
        self.gl("BindTexture", TEXTURE_2D, self.new("Textures"))
        self.gl("TexParameteri", TEXTURE_2D, MIN_FILTER, NEAREST)
        self.gl("TexImage2D", TEXTURE_2D, 0, RGBA32F, len(rows[0]), len(rows), 0, RGBA, FLOAT,
                floats(texel for row in rows for texel in row))
        self.set(name, unit)

    def new_buffer(self, target, values):
        name = self.new("Buffers")
        self.gl("BindBuffer", target, name)
        self.gl("BufferData", target, ctypes.c_ssize_t(ctypes.sizeof(values)), values, STATIC_DRAW)
        return name

    def set_vertices(self, *attributes):
        self.count = len(attributes[0])
        for place, rows in enumerate(attributes):
            self.new_buffer(ARRAY_BUFFER, floats(rows))
            self.gl("VertexAttribPointer", place, len(rows[0]), FLOAT, 0, 0, None)
            self.gl("EnableVertexAttribArray", place)

    def positions(self):
        values = (c_float * (3 * self.count))()
        self.gl("BindBufferBase", FEEDBACK_BUFFER, 0, self.new_buffer(FEEDBACK_BUFFER, values))
        self.gl("BeginTransformFeedback", POINTS)
        self.gl("DrawArrays", POINTS, 0, self.count)
        self.gl("EndTransformFeedback")
        self.gl("GetBufferSubData", FEEDBACK_BUFFER, ctypes.c_ssize_t(0),
                ctypes.c_ssize_t(ctypes.sizeof(values)), ctypes.cast(values, POINTER(c_float)))
        return [values[start:start + 3] for start in range(0, len(values), 3)]

    def middle_pixel(self):
        """Draws the vertices as triangles."""
        self.gl("Clear", COLOR_BIT)
        self.gl("DrawArrays", TRIANGLES, 0, self.count)
        self.gl("Finish")
        start = 4 * (SIDE // 2 * SIDE + SIDE // 2)
        return tuple(self.pixels.raw[start:start + 4])
