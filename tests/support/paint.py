"""A track as someone would draw it in a paint program."""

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
