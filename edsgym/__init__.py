"""Fast game worlds for planning and reinforcement learning. Importing registers the `eds/` ids."""

try:
    from edsgym.envs.registration import register_all, register_folder
except ModuleNotFoundError as error:
    if not (error.name or "").startswith("edsgym._core"):
        raise
    raise ImportError(
        f"the edsgym in {__path__[0]} is not compiled: leave its folder, or run `pip install -e .`"
    ) from None

__all__ = ["register_folder"]
__version__ = "0.1.0"

register_all()
