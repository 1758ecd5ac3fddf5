from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("privacy", "0009_backup")]

    operations = [migrations.RemoveField(model_name="finding", name="file_kept")]
