from taxonomy_app.models.data import Dataset, Snapshot, Upload
from taxonomy_app.models.jobs import Job
from taxonomy_app.models.projects import Membership, Project, Role
from taxonomy_app.models.trees import Revision, Taxonomy

__all__ = ["Dataset", "Job", "Membership", "Project", "Revision", "Role", "Snapshot", "Taxonomy", "Upload"]
