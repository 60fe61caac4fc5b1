"""The atlas: every slice at once, as a small heat map."""

import numpy as np
from textual.geometry import Region

from bellcab.worlds.layout import span_around
from bellcab_tui.ui.drawing.canvas import Canvas
from bellcab_tui.ui.drawing.look import Ink, legend
from bellcab_tui.ui.drawing.picture import Picture
from bellcab_tui.ui.widgets.panel import Panel
from bellcab_tui.ui.widgets.scene import Scene

LABEL_WIDTH, SIDE_LABEL = 8, 6
SMALLEST_TILE = (4, 2)


class Atlas(Panel[Scene]):
    def draw(self, canvas: Canvas, scene: Scene) -> None:
        look, layout = canvas.look, scene.layout
        canvas.title("Atlas", "all slices" if layout.n_slices > 1 else "this world has one slice")
        canvas.footnote(legend(look, *scene.scale, canvas.width))
        labels, chosen = layout.slice_labels(), divmod(scene.place.slice, layout.slice_shape[1])
        width = max(SMALLEST_TILE[0], (canvas.width - LABEL_WIDTH) // layout.slice_shape[1])
        # With room to spare, each tile is labelled at its side, which saves the heading's line.
        aside = SIDE_LABEL if width >= 2 * layout.columns + SIDE_LABEL + 1 else 0
        heading = 0 if aside else 1
        height = max(SMALLEST_TILE[1], (canvas.height - heading) // layout.slice_shape[0])
        rooms = ((canvas.height - heading) // height, (canvas.width - LABEL_WIDTH) // width)
        down, across = map(span_around, layout.slice_shape, rooms, chosen)

        small = len(scene.snapshot.values) <= 5_000  # then once for all tiles is the quicker
        heat = scene.heat(np.arange(len(scene.snapshot.values))).take if small else scene.heat

        def ink(selected: bool) -> Ink:
            return look.key if selected else look.muted

        for y, first in enumerate(down):
            top = heading + y * height
            canvas.put(
                0, top + (height - 1) // 2, labels[0][first].rjust(7), ink(first == chosen[0])
            )
            for x, second in enumerate(across):
                room = Region(
                    LABEL_WIDTH + x * width + aside, top, width - 1 - aside, height - look.coarse
                )
                picture = Picture(canvas, layout, room, gap=1)
                slice_ = first * layout.slice_shape[1] + second
                picture.paint_heat(heat, slice_)
                picture.pickable(slice_)
                label = labels[1][second] if width > 4 else labels[1][second][-1:]
                middle = picture.region.y + (picture.region.height - 1) // 2
                if aside:
                    canvas.put(picture.region.x - 5, middle, label, ink((first, second) == chosen))
                else:
                    canvas.put(room.x, 0, label.center(width - 1), ink(second == chosen[1]))
                if (first, second) == chosen:
                    canvas.put(picture.region.x - 1, middle, "▶", look.key)
                    canvas.put(picture.region.right, middle, "◀", look.key)
