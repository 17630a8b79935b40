"""The one-page workbench. `screen` keeps its state in the URL, `panes` fills it, and the rest answer its controls."""

from taxonomy_app.views.workbench import browsing, editing, reruns

urlpatterns = browsing.urlpatterns + editing.urlpatterns + reruns.urlpatterns
