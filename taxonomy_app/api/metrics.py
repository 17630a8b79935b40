from rest_framework import serializers


class MetricsSerializer(serializers.Serializer):
    coverage = serializers.FloatField(allow_null=True, help_text="Demand covered, from 0 to 1. Null without searches.")
    clicks = serializers.FloatField()
    unimportance = serializers.FloatField(allow_null=True, help_text="Null without part-worths.")
