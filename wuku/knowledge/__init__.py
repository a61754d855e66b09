"""The knowledge base: one record for each thing, made of infoboxes and facts, and questions to it.

kb = KnowledgeBase("kb.sqlite")
kb.find("类型~驱逐舰", "排水量>8000吨").to_frame()
"""

from wuku.knowledge.base import KnowledgeBase
from wuku.knowledge.lookup import UnknownName

__all__ = ["KnowledgeBase", "UnknownName"]
