"""CodeBuddy and WorkBuddy."""
