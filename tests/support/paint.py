"""A track as someone would draw it in a paint program."""

import struct
import zlib

from PIL import Image, ImageDraw

RED, GREEN = (237, 28, 36), (34, 177, 76)


def painted_bend(background):
    """A black stroke with soft edges round one corner, from a red blob to a green one."""
    picture = Image.new("RGBA", (192, 128), background)
    pen = ImageDraw.Draw(picture)
    pen.line([(24, 100), (160, 100), (160, 24)], fill="black", width=44, joint="curve")
    pen.ellipse((28, 88, 52, 112), fill=RED)
    pen.ellipse((148, 28, 172, 52), fill=GREEN)
    return picture.resize((24, 16), Image.Resampling.LANCZOS)


def png(width, height, depth, kind, **chunks):
    """A PNG file with this header, whatever its chunks hold."""
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0)
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in {"IHDR": header, **chunks, "IEND": b""}.items():
        chunk = name.encode() + data
        content += struct.pack(">I", len(data)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return content
