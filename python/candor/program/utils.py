"""`candor.compiler.utils` under its older name."""

from ..compiler.utils import SpecializationConstantInfo, parse_spirv_specializations

__all__ = ["SpecializationConstantInfo", "parse_spirv_specializations"]
