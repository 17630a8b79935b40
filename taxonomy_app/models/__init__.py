from taxonomy_app.models.accounts import ApiToken, Invitation
from taxonomy_app.models.data import Dataset, Snapshot, Upload
from taxonomy_app.models.evaluations import Evaluation
from taxonomy_app.models.jobs import Job
from taxonomy_app.models.projects import Membership, Project, Role
from taxonomy_app.models.trees import Comment, Inspection, Proposal, Revision, Taxonomy
from taxonomy_app.models.updates import Turnover

__all__ = [
    "ApiToken",
    "Comment",
    "Dataset",
    "Evaluation",
    "Inspection",
    "Invitation",
    "Job",
    "Membership",
    "Project",
    "Proposal",
    "Revision",
    "Role",
    "Snapshot",
    "Taxonomy",
    "Turnover",
    "Upload",
]
