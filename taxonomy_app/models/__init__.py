from taxonomy_app.models.data import Dataset, Snapshot, Upload
from taxonomy_app.models.jobs import Job
from taxonomy_app.models.projects import Membership, Project, Role
from taxonomy_app.models.trees import Comment, Proposal, Revision, Taxonomy

__all__ = [
    "Comment",
    "Dataset",
    "Job",
    "Membership",
    "Project",
    "Proposal",
    "Revision",
    "Role",
    "Snapshot",
    "Taxonomy",
    "Upload",
]
