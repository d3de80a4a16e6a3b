# Keys and defaults: semparse/hybrid/settings.py
defaults: [hybrid_schema]
