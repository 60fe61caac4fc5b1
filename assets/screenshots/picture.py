"""A terminal's screen as an image."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

CELL = (10, 20)
NAMED = {"brown": "olive", "brightbrown": "yellow"}
# Which quarters of a cell each block fills: upper left, upper right, lower left, lower right.
BLOCKS = dict(zip("▘▝▀▖▌▞▛▗▚▐▜▄▙▟█", range(1, 16), strict=True))
# Which sides a line leaves by: north, east, south, west.
LINES = dict(zip("╵╶╰╷│╭├╴╯─┴╮┤┬┼", range(1, 16), strict=True)) | {"┃": 5, "━": 10}
EIGHTHS = list("▁▂▃▄▅▆▇")


def picture(screen, paper="#121212", text="#e0e0e0"):
    width, height = CELL
    image = Image.new("RGB", (screen.columns * width, screen.lines * height))
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell = screen.buffer[y][x]
            colours = _colour(cell.fg, text), _colour(cell.bg, paper)
            ink, ground = colours[::-1] if cell.reverse else colours
            image.paste(
                _glyph(cell.data, ink, ground, cell.bold, cell.underscore), (x * width, y * height)
            )
    return image


def _colour(name, default):
    if name == "default":
        return default
    is_hex = len(name) == 6 and all(c in "0123456789abcdef" for c in name)
    return f"#{name}" if is_hex else NAMED.get(name, name.removeprefix("bright"))


@cache
def _glyph(character, ink, ground, bold, underline):
    """Blocks and lines are drawn to the cell's edges, as terminals draw them."""
    w, h = CELL
    image = Image.new("RGB", CELL, ground)
    draw = ImageDraw.Draw(image)
    if character in BLOCKS:
        for n in range(4):
            x, y = n % 2 * w // 2, n // 2 * h // 2
            if BLOCKS[character] >> n & 1:
                draw.rectangle((x, y, x + w // 2 - 1, y + h // 2 - 1), ink)
    elif character in LINES:
        ends = ((w // 2, 0), (w, h // 2), (w // 2, h), (0, h // 2))
        for n, end in enumerate(ends):
            if LINES[character] >> n & 1:
                draw.line(((w // 2, h // 2), end), ink, 3 if character in "┃━" else 1)
    elif "\u2800" < character <= "\u28ff":  # Braille, which the font lacks
        for n, bit in enumerate((0, 3, 1, 4, 2, 5, 6, 7)):
            if ord(character) >> bit & 1:
                x, y = 1 + n % 2 * w // 2, 1 + n // 2 * h // 4
                draw.rectangle((x, y, x + 2, y + 2), ink)
    elif character in EIGHTHS:
        draw.rectangle((0, h - h * (EIGHTHS.index(character) + 1) // 8, w, h), ink)
    else:
        draw.text((0, 0), character, ink, _font(bold))
    if underline:
        draw.line((0, h - 2, w, h - 2), ink)
    return image


@cache
def _font(bold):
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 16)
