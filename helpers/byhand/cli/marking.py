"""`byhand mark`."""

from pathlib import Path
from typing import Annotated

import typer

from byhand.cli.homework import Folder, counted, print_results, shell_quoted
from byhand.cli.speed import use_one_blas_thread

app = typer.Typer()


@app.command()
def mark(
    folder: Folder,
    split: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Write offline packets for N markers instead."),
    ] = None,
    launch: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Mark written answers and plots in a browser. Each mark is saved as you give it."""
    use_one_blas_thread()
    if split:
        _write_packets(folder, split)
    else:
        _serve(folder, launch)


def _serve(folder: Path, launch: bool) -> None:
    import contextlib
    import webbrowser
    from threading import Thread

    from byhand.homework.marking.server import MarkingServer

    with MarkingServer(folder) as server:
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Mark at {server.first_page}\nPress Ctrl-C here when you stop.", flush=True)
            if launch:  # some browsers do not return until they are closed
                Thread(target=webbrowser.open, args=[server.first_page], daemon=True).start()
            server.serve_forever()
        print_results(server.session.update_results(), folder)


def _write_packets(folder: Path, markers: int) -> None:
    from byhand.homework.grade.grading import grade
    from byhand.homework.marking.packets import write_packets

    packets = write_packets(grade(folder, solutions=None), markers)
    print("Send each marker one of these. It opens in a browser, and needs nothing else.")
    for packet in packets:
        print(f"  {packet.path}  ({counted(packet.answers, 'answer')})")
    if again := sum(packet.dealt_before for packet in packets):
        print(f"Earlier packets also hold {again} of these answers. Their marks can still come in.")
    print("Take in the files that come back:")
    print(f"  byhand grade {shell_quoted(folder)} FILE.marks.json ...")
