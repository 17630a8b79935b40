import django.db.models.deletion
import taxonomy_app.models.data
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('summary', models.TextField(blank=True)),
                ('recipe', models.JSONField(default=dict)),
                ('facts', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('name', models.CharField(max_length=100)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='api_tokens', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('synthetic', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('yardstick', models.JSONField(default=dict)),
                ('importance', models.JSONField(default=dict)),
                ('conjoint_fit', models.JSONField(default=dict)),
                ('search_overrides', models.JSONField(default=dict)),
                ('candidate_overrides', models.JSONField(default=dict)),
                ('preparation', models.JSONField(default=dict)),
                ('curation', models.JSONField(default=dict)),
                ('set_aside', models.JSONField(default=list)),
                ('dataset', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='taxonomy_app.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('title', models.TextField()),
                ('work', models.CharField(max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('short', models.BooleanField(default=False)),
                ('stoppable', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('attempt', models.PositiveSmallIntegerField(default=0)),
                ('started', models.DateTimeField(null=True)),
                ('heartbeat', models.DateTimeField(null=True)),
                ('finished', models.DateTimeField(null=True)),
                ('stage', models.TextField(blank=True)),
                ('progress', models.FloatField(default=0)),
                ('scores', models.JSONField(default=list)),
                ('stopping', models.BooleanField(default=False)),
                ('result', models.JSONField(default=dict)),
                ('error', models.TextField(blank=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='taxonomy_app.project')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Editor'), (3, 'Owner')])),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='taxonomy_app.project')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Evaluation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('problem_key', models.CharField(max_length=64)),
                ('build_settings', models.JSONField()),
                ('plan', models.JSONField()),
                ('outcomes', models.JSONField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='taxonomy_app.project')),
            ],
        ),
        migrations.AddField(
            model_name='dataset',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='datasets', to='taxonomy_app.project'),
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('summary', models.TextField()),
                ('metrics', models.JSONField(default=dict)),
                ('measured_by', models.CharField(default='', max_length=64)),
                ('name', models.CharField(blank=True, max_length=200)),
                ('approved_at', models.DateTimeField(null=True)),
                ('patch', models.BinaryField(default=b'')),
                ('backlog', models.PositiveBigIntegerField(default=0)),
                ('state', models.UUIDField(default=uuid.uuid4)),
                ('next_id', models.PositiveBigIntegerField(default=1)),
                ('undo_to', models.PositiveIntegerField(null=True)),
                ('redo_to', models.PositiveIntegerField(null=True)),
                ('approved_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('category', models.PositiveBigIntegerField()),
                ('patch', models.BinaryField()),
                ('settings', models.JSONField()),
                ('searches', models.JSONField(default=dict)),
                ('base', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='taxonomy_app.revision')),
            ],
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.FileField(upload_to=taxonomy_app.models.data.stored_name)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='snapshots', to='taxonomy_app.project')),
            ],
        ),
        migrations.AddField(
            model_name='revision',
            name='snapshot',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='catalog',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='estimate',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='existing',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='index',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='ledger',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.AddField(
            model_name='dataset',
            name='sets',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot'),
        ),
        migrations.CreateModel(
            name='Taxonomy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('live', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('runs', models.JSONField(default=dict)),
                ('head', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='taxonomy_app.revision')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trees', to='taxonomy_app.project')),
            ],
        ),
        migrations.AddField(
            model_name='revision',
            name='taxonomy',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='taxonomy_app.taxonomy'),
        ),
        migrations.CreateModel(
            name='Inspection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('key', models.CharField(max_length=200)),
                ('findings', models.JSONField()),
                ('taxonomy', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='taxonomy_app.taxonomy')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('category', models.PositiveBigIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('text', models.TextField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('taxonomy', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='taxonomy_app.taxonomy')),
            ],
        ),
        migrations.CreateModel(
            name='Turnover',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reviewed', models.JSONField(default=list)),
                ('products', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot')),
                ('revision', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='turnover', to='taxonomy_app.revision')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('kind', models.CharField(choices=[('catalog', 'Catalog'), ('queries', 'Searches'), ('results', 'Search results'), ('tree', 'Live tree'), ('popularity', 'Popularity')], max_length=10)),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(upload_to=taxonomy_app.models.data.stored_name)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('state', models.CharField(choices=[('pending', 'Not imported'), ('in-use', 'In use'), ('replaced', 'Replaced')], default='pending', max_length=10)),
                ('options', models.JSONField(default=dict)),
                ('account', models.JSONField(default=dict)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('content', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy_app.snapshot')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='taxonomy_app.project')),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Editor'), (3, 'Owner')])),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='taxonomy_app.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_role_per_project')],
            },
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('taxonomy', 'number'), name='one_revision_per_number'),
        ),
    ]
