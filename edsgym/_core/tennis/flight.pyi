SURFACES: dict[str, tuple[float, float]]

def launch(
    x: float, y: float, height: float, target_x: float, target_y: float
) -> tuple[float, float, float] | None: ...
def trajectory(
    height: float,
    speed: float,
    elevation: float,
    rpm: float = 0,
    *,
    frames: int = 120,
    surface: str = "hard",
    vacuum: bool = False,
) -> tuple[list[tuple[float, float, float, float, float]], list[float]]: ...
